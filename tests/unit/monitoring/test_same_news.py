"""Whether a text under a used id corrects the stored one."""

from datetime import UTC, datetime, timedelta

import pytest

from newsloom.domain import Article
from newsloom.services.admission import is_same_news

FERRY = (
    "A ferry carrying 212 people ran aground off Skarn Point on Tuesday in thick fog. "
    "Lifeboats took all of the passengers ashore before noon. "
    "The coast guard said that the ferry had left Halden an hour late."
)
ADVICE = (
    " Residents should move valuables upstairs, keep away from the river bank and follow the "
    "advice of the emergency services. Sandbags can be collected from the council depot. Drivers "
    "must not enter flood water. Anyone who needs help should telephone the control room."
)
MONDAY = datetime(2026, 3, 2, 8, tzinfo=UTC)


def filled(template, first, second):
    return template.format(*first), template.format(*second)


CORRECTIONS = [
    ("Ten people died in a fire at a Marlow hotel.", "Twelve died in the Marlow hotel fire."),
    filled("A fire in Marlow killed {} and injured {}.", (3, 5), (4, 12)),
    filled("Mayor Tom {} opened the Halden bridge.", ["Reyas"], ["Reyes"]),
    filled("Bins in Halden will next be collected on {}.", ["Monday"], ["Tuesday"]),
    (FERRY, FERRY.replace("Skarn Point", "Cape Morrow")),
    (FERRY, FERRY.replace("Halden", "Ellery").replace("212", "215")),
    (FERRY, FERRY.replace("212", "215").replace("Tuesday", "Monday")),
    (FERRY, FERRY.replace("thick", "dense").replace("took", "brought")),
    ("A ferry has run aground off Skarn Point.", FERRY),
    ("A ferry ran aground.", FERRY + ADVICE),
    (FERRY, f"{ADVICE * 3} {FERRY}"),
    (FERRY, f"Two tugs from Port Ellery refloated the ship on Wednesday. {FERRY}"),
    ("云南发生5.2级地震，造成3人受伤。", "雲南發生5.4級地震，造成12人受傷，房屋倒塌。"),
    filled("市长{}今天出席了大桥通车仪式，并宣布前三个月免收通行费。", ["王建国"], ["王建华"]),
    ("!!!", "!!!"),
]
OTHER_NEWS = [
    ("The council said on Monday that taxes rise.", "Police said on Monday that two fled."),
    ("云南发生5.2级地震，造成3人受伤。", "台北发生火灾，消防员已到场。"),
    filled("A flood warning is in force for {}.", ["Halden"], ["Marlow"]),
    filled("{} Street is closed on Monday from 9 to 5 for repairs.", ["Elm"], ["Oak"]),
    filled("The {} is closed today for repairs.", ["library"], ["swimming pool"]),
    filled("The council has suspended Route {} until further notice.", [9], [14]),
    filled("Oil closed at ${} on {}, up {}%.", (80, "Monday", 1.2), (83, "Tuesday", 3.7)),
    filled("A flood warning covers {} until {}." + ADVICE, ("Halden", "Monday"), ("Lyr", "Friday")),
    filled("{} reported a quarterly profit of ${} million.", ("Tolvane", 31), ("Brightwell", 8)),
    filled(
        "中国地震台网正式测定：{}日在{}发生{}级地震，震源深度{}千米。",
        (8, "云南大理州", 4.2, 10),
        (9, "新疆喀什地区", 3.1, 18),
    ),
    filled("{}气象台发布暴雨黄色预警，请注意防范。", ["广州市"], ["长沙市"]),
]


@pytest.mark.parametrize(("earlier", "later"), CORRECTIONS)
def test_a_correction_is_the_same_news(earlier, later):
    assert is_same_news(Article("1", earlier), Article("1", later))


@pytest.mark.parametrize(("earlier", "later"), OTHER_NEWS)
def test_another_notice_is_not_though_it_has_the_same_wording(earlier, later):
    assert not is_same_news(Article("1", earlier), Article("1", later))
    assert not is_same_news(Article("1", "", earlier), Article("1", "", later))


def test_a_new_figure_is_the_next_notice_if_it_is_dated_the_next_day():
    first, second = filled("The Halden reservoir is {}% full, Ellery Water said.", [61], [58])
    earlier = Article("1", first, published=MONDAY)

    assert is_same_news(earlier, Article("1", second, published=MONDAY + timedelta(hours=2)))
    assert not is_same_news(earlier, Article("1", second, published=MONDAY + timedelta(days=1)))


def test_the_same_address_and_time_let_a_short_text_change_a_name():
    texts = filled("Mayor {} opened the bridge.", ["Tom Reyes"], ["Ann Lindqvist"])
    assert is_same_news(
        *(Article("1", text, "", MONDAY, "https://post.example/1") for text in texts)
    )


def test_a_long_daily_report_is_other_news_each_day():
    first, second = filled(
        "The Lyr stood at {} metres on {}." + ADVICE, (3, "Monday"), (4, "Tuesday")
    )
    earlier = Article("1", first, published=MONDAY)

    assert not is_same_news(earlier, Article("1", second, published=MONDAY + timedelta(days=1)))


def test_at_another_address_and_time_a_correction_must_keep_its_lead():
    earlier = Article(
        "1", f"The river bridge has shut.{ADVICE}", "", MONDAY, "https://post.example/1"
    )

    def later(lead):
        return Article(
            "1", lead + ADVICE, "", MONDAY + timedelta(hours=1), "https://post.example/2"
        )

    assert is_same_news(earlier, later("The river bridge has shut, and will stay shut."))
    assert not is_same_news(earlier, later("Schools will stay open."))


def test_a_stock_text_does_not_make_two_headlines_one_article():
    titles = filled("Flood warning for {}", ["Halden"], ["Marlow"])

    assert not is_same_news(*(Article("1", "See our site.", title) for title in titles))
    assert is_same_news(Article("1", FERRY, "Ferry aground"), Article("1", FERRY, "All saved"))
