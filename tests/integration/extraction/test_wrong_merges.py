"""Grouping sometimes errs, and that must not make false news."""

from datetime import UTC, datetime

import pytest

from newsloom.domain import Article, Options

CARS = [
    (
        "Tolvane profit falls as car sales slow",
        "Carmaker Tolvane said on Tuesday its quarterly profit fell by a third as sales slowed.",
    ),
    (
        "Tolvane shares slide after earnings miss",
        "Shares in Tolvane slid 8 percent after the carmaker's earnings missed forecasts.",
    ),
    (
        "Tolvane earnings: profit drops, Marek promises cheaper cars",
        "Tolvane chief Ilya Marek promised a cheaper model next year, after profit dropped.",
    ),
]
ROCKETS = (
    "Marek's Selka reports smaller loss than expected",
    "Revenue was up more than 90 percent from a year earlier, beating analysts' expectations.",
)
PRICES = [
    (
        "美国7月批发物价持平",
        "美国劳工部12日公布，美国7月批发物价与上月持平，显示通胀压力缓解。能源价格下跌是主要原因。",
    ),
    (
        "美国批发物价零增长 降息预期升温",
        "美国7月生产者物价零增长，市场对9月降息的预期升温。华尔街股市开盘上涨。",
    ),
]
OTHER_PRICES = (
    "日本7月批发物价大涨",
    "7月批发物价比去年同期上涨7.3%，涨幅创三年来新高。食品和金属价格涨幅最大。",
)
FERRIES = [
    (
        "Orvania ferry fire kills one",
        "One person died when a ferry caught fire off Lyr in Orvania on Monday, rescuers said.",
    ),
    (
        "Passengers rescued from burning ferry in Orvania",
        "Rescuers saved 172 people from a burning ferry off Lyr, Orvania's coast guard said.",
    ),
    (
        "Orvania investigates ferry fire",
        "Orvania's transport ministry ordered an inquiry into the ferry fire off Lyr.",
    ),
]
OTHER_FERRY = (
    "Korvath ferry capsizes, killing 15",
    "The death toll rose to 15 after a ferry capsized on a lake in Korvath on Monday, police said.",
)


@pytest.fixture
def summarize(pipeline):
    def run(reports, **options):
        articles = [
            Article(str(hour), text, title, datetime(2024, 1, 1, hour, tzinfo=UTC))
            for hour, (title, text) in enumerate(reports)
        ]
        return pipeline.summarize("story", articles, Options(**options))

    return run


@pytest.mark.parametrize("options", [{}, {"sentences": 6}, {"method": "overview"}])
@pytest.mark.parametrize("reports", [1, 3])
@pytest.mark.parametrize(
    ("story", "stray", "figure", "subject"),
    [(CARS, ROCKETS, "90 percent", "Selka"), (PRICES, OTHER_PRICES, "7.3%", "日本")],
)
def test_another_subjects_figure_never_passes_for_the_storys(
    summarize, story, stray, figure, subject, reports, options
):
    texts = [each.text for each in summarize([*story[:reports], stray], **options).sentences]
    for place, text in enumerate(texts):
        assert figure not in text or place == 0 or subject in texts[place - 1]


@pytest.mark.parametrize("place", [0, 3])
@pytest.mark.parametrize(
    ("story", "stray"), [(CARS, ROCKETS), (PRICES, OTHER_PRICES), (FERRIES, OTHER_FERRY)]
)
def test_a_stray_gives_neither_a_sentence_nor_the_title(summarize, story, stray, place):
    reports = [*story[:place], stray, *story[place:]]
    summary = summarize(reports, sentences=6)
    cited = {span.document for each in summary.sentences for span in each.sources}
    assert str(reports.index(stray)) not in cited
    assert summary.title in [title for title, _ in story]


def test_another_disasters_toll_corrects_nothing(summarize):
    assert "One person died" in summarize([*FERRIES, OTHER_FERRY]).text


def test_a_query_may_ask_about_a_stray(summarize):
    assert "15" in summarize([*FERRIES, OTHER_FERRY], query="What happened in Korvath?").text
