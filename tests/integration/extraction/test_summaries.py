import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsloom.domain import Article, Options
from newsloom.kinds import METHODS, Kind
from newsloom.models.text.length import Budget
from tests.cases import CASES
from tests.integration.extraction.reports import BRIDGE, FERRY


def test_a_fact_in_every_report_is_stated_once(extract):
    case = CASES["sum-duplicates"]
    summary = extract(*case["input"], sentences=case["max_sentences"])
    assert len(summary.sentences) == 3
    assert summary.text.count("aground") == 1


@pytest.mark.parametrize("method", ["coverage", "lead"])
def test_short_input_gives_what_there_is(extract, method):
    case = CASES["sum-short"]
    summary = extract(*case["input"], sentences=case["max_sentences"], method=method)
    assert summary.text == case["input"][0]
    assert extract(*case["input"][1:], method=method).sentences == ()


def test_twenty_thousand_sentences_need_no_matrix_of_all_pairs(extract):
    case = CASES["sum-long"]
    text = "".join(case["input"].format(n=n + 1) for n in range(case["repeat"]))
    extract(FERRY[0])
    tracemalloc.start()
    summary = extract(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert summary.text.count("Halden Ridge") == 1
    assert peak < case["repeat"] ** 2 / 2  # Half a byte for each pair.


def test_a_paraphrase_in_other_words_is_a_repeat(extract):
    summary = extract(
        "Mayor Ilsa Brandvold resigned on Monday because of a bribery scandal. "
        "An election will be held in June.",
        "Brandvold has quit as mayor amid corruption allegations. Two aides are in custody.",
    )
    assert summary.text.count("Brandvold") == 1
    assert "June" in summary.text or "custody" in summary.text


def test_a_second_lead_that_restates_the_event_in_one_clause_is_a_repeat(extract):
    update = (
        "青屿跨海大桥8日正式通车，截至当晚8时，已有两万多辆汽车驶过，"
        "交警称全天秩序良好，没有发生事故。"
    )
    assert extract(BRIDGE[0], update).text.count("正式通车") == 1


def test_one_figure_under_two_names_is_a_repeat(extract):
    summary = extract(
        "Marlow has been chosen for a battery factory that Tolvane says will create 1,800 jobs.",
        "Unions have welcomed the news. Some 1,800 people are to be hired by 2029.",
    )
    assert summary.text.count("1,800") == 1


def test_twenty_reprints_count_as_one_source(extract):
    wire = (
        "Veld Lines shares fell nine percent on the Lyr exchange after the ferry accident. "
        "Analysts at Norbank cut their forecast for the company's annual profit."
    )
    reprints = [f"{wire} Read more at outlet {n}." for n in range(20)]
    assert extract(*FERRY, *reprints, words=50).text == extract(*FERRY, reprints[0], words=50).text
    assert "shares" not in extract(*FERRY, *reprints, sentences=1).text


@pytest.mark.parametrize("words", [20, 40, 60, 80, 100, 1_000])
def test_a_dependent_sentence_comes_only_after_what_it_refers_to(extract, words):
    texts = [each.text for each in extract(*FERRY, words=words).sentences]
    for before, text in zip(["", *texts], texts, strict=False):
        assert not text.startswith("She ") or "Ines Okoro" in before
        assert not text.startswith("It ") or "The operator" in before


def test_notices_captions_and_the_middle_of_a_quotation_are_never_chosen(extract):
    summary = extract(
        "This site uses cookies to improve your experience of the ferry news.\n\n"
        "The ferry, pictured on Tuesday, lies aground near Skarn Point.\n\n"
        f"{FERRY[0]}\n\n“The ferry company knew about the steering.\n\n"
        "Veld Lines put profit before the lives of ferry passengers.”\n\n"
        "Click here for more on the Skarn Point ferry.",
        words=500,
    )
    assert "ran aground" in summary.text
    assert not {"cookies", "pictured", "profit", "Click"} & set(summary.text.split())


@pytest.mark.parametrize(
    ("query", "answer"), [("environmental damage", "seal"), ("food supply", "milk")]
)
def test_a_query_steers_by_meaning(extract, query, answer):
    assert answer in extract(*FERRY, words=30, query=query).text
    assert answer not in extract(*FERRY, words=30).text


def test_a_tiny_budget_gets_the_gist_and_not_a_scrap_that_fits(extract):
    (sentence,) = extract(FERRY[0], words=7).sentences
    assert sentence.text == "A ferry carrying 212 people ran aground…"
    assert sentence.fused


def test_chinese_states_the_event_once_and_fills_its_budget(extract):
    summary = extract(*BRIDGE, chars=100)
    assert summary.text.count("8日") == 1
    assert 75 < len(summary.text) <= 100


def test_another_language_is_summarised_without_trained_weights(extract):
    summary = extract(
        "Un ferry s'est échoué mardi près de Skarn avec 212 passagers à bord. Le port restera "
        "fermé jusqu'à jeudi, selon la préfecture.",
        "Mardi, un ferry transportant 212 passagers s'est échoué près de Skarn. La compagnie met "
        "en cause une panne de gouvernail.",
    )
    assert (summary.language, summary.models) == ("fr", {})
    assert (summary.text.count("échoué"), len(summary.sentences)) == (1, 3)


@pytest.mark.parametrize("method", METHODS[Kind.EXTRACTION])
def test_the_order_of_the_articles_makes_no_difference(pipeline, method):
    articles = [Article(str(n), text) for n, text in enumerate(FERRY)]
    options = Options(words=60, method=method, stages="extract")
    forwards = pipeline.summarize("story", articles, options)
    assert forwards.sentences
    assert pipeline.summarize("story", articles[::-1], options) == forwards


@given(
    texts=st.sampled_from([FERRY, FERRY[:1], BRIDGE, BRIDGE[:1]]),
    words=st.none() | st.integers(1, 120),
    chars=st.none() | st.integers(1, 600),
    sentences=st.none() | st.integers(1, 40),
    method=st.sampled_from(["coverage", "lead"]),
)
def test_every_ceiling_holds_and_every_span_is_right(extract, texts, **options):
    summary = extract(*texts, **options)
    assert summary.sentences
    assert Budget.of(Options(**options), summary.language).fits(s.text for s in summary.sentences)
    for sentence in summary.sentences:
        span = sentence.sources[0]
        source = texts[int(span.document[1:])][span.start : span.end]
        assert sentence.fused or sentence.text == source


ODD_PIECES = [
    *"a9 .!?\"'“”\n。中😀$-_^=#~@",
    "The ferry sank. ",
    "He said ",
    "killed 5 ",
    "3人死亡",
]


@given(st.lists(st.lists(st.sampled_from(ODD_PIECES), max_size=25).map("".join), max_size=3))
def test_odd_text_gives_a_short_result(extract, texts):
    assert len(extract(*texts, chars=40).text) <= 40


def test_an_overview_fills_its_room_where_a_brief_may_stop(extract):
    brief, overview = (extract(*FERRY, method=each).text for each in ("coverage", "overview"))
    assert len(overview.split()) >= max(90, len(brief.split()))


def test_a_query_finds_an_answer_deep_in_a_large_story_without_a_shared_word(extract):
    places = ["Lyr", "Halden", "Orrin", "Skarn", "Marlow", "Ellery", "Korvath", "Selka"]
    things = ["roads", "bridges", "farms", "shops", "houses", "parks", "railways", "mills"]
    texts = [
        " ".join(
            f"The flood damaged {20 + 9 * row + column} {thing} in {place}, the council said."
            for column, thing in enumerate(things)
        )
        for row, place in enumerate(places * 3)
    ]
    texts[3] += " Doctors treated some patients."
    assert "Doctors" in extract(*texts, query="medical care", words=30).text
