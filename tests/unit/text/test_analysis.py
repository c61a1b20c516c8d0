from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsloom.domain import Article
from newsloom.lexical.scripts import Script
from newsloom.lexical.words import tidy_space
from newsloom.models.text.analysis import analyse, opening
from newsloom.models.text.judge import NEEDS

LEAD = "Dock workers in Halden ended a six-day strike on Friday after winning a pay rise."


def sentences(text, title=""):
    return analyse(Article("a", text, title)).sentences


def needs(sentence):
    return NEEDS[sentence.needs.argmax()]


def test_a_lead_needs_nothing_and_is_worth_more_than_colour():
    lead, pronoun, colour = sentences(
        f'{LEAD} However, they will vote on it again. "What a day it was," he said.',
        "Halden dock strike ends",
    )
    assert (needs(lead), needs(pronoun)) == ("nothing", "previous")
    assert lead.worth > colour.worth + 1


def test_a_surname_needs_its_owner():
    *_, last = sentences(
        "Transport Minister Edwin Marsk resigned on Wednesday over delays to a new railway.\n"
        "The railway is three years late.\nMarsk told parliament in May that the line was on time."
    )
    assert needs(last) == "name"


@pytest.mark.parametrize("ending", ["…", "...", " [...]", " […]", "《詳全文》"])
def test_a_teaser_that_breaks_off_is_no_report_in_any_language(ending):
    for text in (LEAD[:-9], "Die Regierung hat am Montag ein neues Gesetz", "青屿大桥将于下月"):
        assert analyse(Article("a", text + ending)).reports == ()


def test_a_language_without_a_judge_is_all_reports():
    text = "Die Regierung hat ein Gesetz beschlossen.\nJetzt unseren Brief bestellen"
    assert [each.text for each in analyse(Article("a", text)).reports] == text.split("\n")


def test_an_article_may_be_a_headline_alone():
    article = Article("a", "", " 颱風來襲 嵐川大橋封閉")
    analysis = analyse(article)
    assert (analysis.language, analysis.script) == ("zh", Script.TRADITIONAL)
    assert analysis.sentences == ()
    assert analysis.headline.span.quote(article) == analysis.headline.text == article.title.strip()


def test_a_sentence_inside_a_quotation_says_so():
    text = (
        "The mayor said: “We will rebuild.\n\nNobody will be left out.\n\nI promise.” Work starts."
    )
    found = sentences(text)
    assert [each.mid_quotation for each in found] == [False, True, True, False]
    assert [each.paragraph for each in found] == [0, 1, 2, 2]


def test_an_article_is_analysed_once_for_each_text():
    article = Article("a", LEAD)
    assert analyse(article) is analyse(replace(article, url="https://example.com/a"))
    assert (
        analyse(replace(article, text=f"{LEAD} Talks go on.")).sentences[1].text == "Talks go on."
    )


def test_the_opening_leaves_out_what_is_not_news():
    article = Article("a", f"Strike ends\nBy Ann Lee\nHALDEN (AP) — {LEAD}", "Strike ends")
    assert opening(article, 500) == LEAD
    assert opening(article, article.text.index(LEAD) + 9) == LEAD[:9].strip()


@pytest.mark.parametrize(
    "title",
    [
        "",
        " Strike  ends\n",
        "Port shuts - The Courier",
        "快訊／青灣港因風暴關閉",
        "青湾港｜关闭三天",
    ],
)
def test_the_title_is_the_text_of_the_judged_headline(title):
    text = LEAD if title.isascii() else "青湾港周一因风暴关闭，三名船员失踪。"
    analysis = analyse(Article("a", text, title, source="The Courier"))
    assert analysis.title == (analysis.headline.text if title else "")


def test_a_very_long_article_is_judged_to_its_end():
    assert len(analyse(Article("a", f"{LEAD}\n" * 700)).reports) == 700


PIECES = [
    *'aZ9 .!"“”\n。中文😀İß\u00a0\u2028\u200b\x1c\x00(-…',
    "The mayor said ",
    "大桥通车",
    "(AP) — ",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@given(TEXTS, TEXTS, st.sampled_from([f"{LEAD} ", "青屿跨海大桥今天上午正式通车。" * 3, ""]))
def test_every_sentence_is_its_span(text, title, start):
    article = Article("a", start + text, title)
    analysis = analyse(article)
    for each in filter(None, (*analysis.sentences, analysis.headline)):
        assert each.text == tidy_space(each.span.quote(article)) != ""
        assert each.kinds.sum() == pytest.approx(1, abs=1e-4)


def test_a_word_too_long_for_one_sentence_is_still_read():
    text = f"{LEAD} " * 20 + "a" * 40_000
    assert sentences(text)[-1].span.end == len(text)
