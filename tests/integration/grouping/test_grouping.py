import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsloom.domain import Article
from newsloom.models.grouping import placing
from newsloom.models.grouping.archive import group_articles
from tests.cases import CASES
from tests.integration.grouping.news import EVENTS, burst, by_event, reports, told

MONDAY = datetime(2026, 3, 2, tzinfo=UTC)


def grouped(articles, judges):
    return sorted(sorted(a.id for a in story) for story in group_articles(articles, judges))


def test_a_paraphrase_joins_and_other_news_of_the_same_place_does_not(judges):
    case = CASES["story-paraphrase"]
    articles = [Article(str(number), text) for number, text in enumerate(case["input"])]

    assert grouped(articles, judges) == [list(map(str, group)) for group in case["groups"]]


def test_a_mixed_collection_falls_into_its_events(judges):
    assert grouped(reports(*EVENTS), judges) == by_event(*EVENTS)


@pytest.mark.parametrize("event", EVENTS)
def test_the_reports_of_one_event_alone_are_one_story(event, judges):
    assert grouped(reports(event), judges) == by_event(event)


@pytest.mark.parametrize(
    "events", [("quake-chile", "quake-japan"), ("zh-quake-yunnan", "zh-quake-gansu")]
)
def test_the_same_words_about_another_place_are_another_event(events, judges):
    pair = [reports(event)[0] for event in events]

    assert len(group_articles(pair, judges)) == 2


def test_articles_without_a_word_are_kept(judges):
    articles = [Article("a", "", "!!!"), Article("b", "???")]

    assert sum(map(len, group_articles(articles, judges))) == 2


@pytest.mark.parametrize(("days", "stories"), [(2, 1), (365, 2), (3650, 2)])
def test_the_same_news_a_year_later_is_another_event(days, stories, judges):
    first, second = reports("strike", published=MONDAY)
    later = replace(second, published=MONDAY + timedelta(days))

    assert len(group_articles([first, later], judges)) == stories


def test_a_translation_is_another_story(judges):
    french = reports("fr-museum")[0]
    english = Article(
        "en", "Burglars stole a Corot painting from the Valmont museum, the police said on Tuesday."
    )

    assert len(group_articles([french, english], judges)) == 2


def test_a_flood_of_wire_copy_neither_splits_nor_shuts_out_other_reports(judges):
    wire, *others = reports("quake-chile")
    copies = [replace(wire, id=f"copy{n}", text=f"{wire.text} Item {n}.") for n in range(80)]

    stories = group_articles([*copies, *others, *reports("quake-japan")], judges)

    assert sorted(map(len, stories)) == [2, 82]


FOOTER = "The Courier is a reader-funded newsroom. Become a member today for five dollars a month."
LOOK_ALIKES = {
    "two countries' figures": told(
        "US wholesale prices flat in July|Wholesale prices in the United States were unchanged in "
        "July, the Labor Department said on Thursday.",
        "Japan wholesale prices rise 7.3% in July|Japan's wholesale prices rose 7.3% in July from "
        "a year earlier, Bank of Japan data showed on Thursday.",
    ),
    "three cases before one court": told(
        "Supreme Court upholds Texas age-check law|The Supreme Court on Friday upheld a Texas law "
        "requiring websites to verify the age of users.",
        "Supreme Court to hear challenge to tariffs|The Supreme Court agreed on Friday to hear a "
        "challenge by importers to the president's tariffs.",
        "Supreme Court rejects death row appeal|The Supreme Court on Friday rejected the appeal of "
        "an Alabama inmate facing execution.",
    ),
    "one template": told(
        "岚川电气：前三季度净利润同比增长32%|岚川电气公告，前三季度净利润5.6亿元，同比增长32%。",
        "青屿食品：前三季度净利润同比下降41%|青屿食品公告，前三季度净利润0.8亿元，同比下降41%。",
    ),
    "one company": told(
        "Veltra recalls 80,000 electric cars|Veltra Motors is recalling 80,000 electric cars.",
        "Veltra names new finance chief|Veltra Motors has appointed Ana Ruiz as its finance chief.",
    ),
    "one company beside another's template": told(
        "Brennock profit rises 9% in second quarter|Brennock said on Monday that second-quarter "
        "profit rose 9% to $120 million.",
        "Halvane profit falls 14% in second quarter|Halvane said on Monday that second-quarter "
        "profit fell 14% to $63 million.",
        "Brennock opens battery plant in Sorrel|Brennock has opened a battery plant that will "
        "employ 800 people in Sorrel.",
    ),
    "one outlet's signature": told(
        "Mayor resigns - The Harlan Evening Courier",
        "Bridge reopens - The Harlan Evening Courier",
        source="Harlan Evening Courier",
    ),
    "one footer": told(
        f"Mayor resigns|{FOOTER}", f"Bridge reopens after repairs|{FOOTER}", source="Courier"
    ),
    "an aggregator's counts": told(
        "Why bridges fail|Points: 148\n# Comments: 20", "A tiny Lisp|Points: 148\n# Comments: 31"
    ),
}


@pytest.mark.parametrize("kind", LOOK_ALIKES)
def test_events_that_only_look_alike_stay_apart(kind, judges):
    assert len(group_articles(LOOK_ALIKES[kind], judges)) == len(LOOK_ALIKES[kind])


# Each deed has two reports.
DEEDS = {
    "en": [
        (
            "{0} raises its dividend|{0} raised its quarterly dividend by 5% on Tuesday.",
            "{0} lifts payout to shareholders|{0} will pay a quarterly dividend that is 5% higher.",
        ),
        (
            "{0} hit by cyberattack|{0} said on Tuesday that hackers had stolen customer records.",
            "Hackers breach {0}|Records of {0} customers were stolen in a cyberattack.",
        ),
        (
            "{0} to sponsor city marathon|{0} said on Tuesday that it would sponsor the marathon.",
            "Marathon signs {0} as sponsor|The city marathon will carry the name of {0} next year.",
        ),
    ],
    "zh": [
        (
            "{0}拟每股派息0.5元|{0}周二公告，拟向股东每股派发现金红利0.5元。",
            "{0}公布分红方案|{0}计划现金分红，股东每股可得0.5元。",
        ),
        (
            "{0}遭黑客攻击|{0}周二称，黑客窃取了部分客户资料。",
            "{0}客户资料外泄|{0}的系统被黑客入侵，客户资料遭窃。",
        ),
        (
            "{0}冠名城市马拉松|{0}周二宣布冠名赞助城市马拉松。",
            "{0}成为马拉松赞助商|明年的城市马拉松将由{0}冠名。",
        ),
    ],
}


@pytest.mark.parametrize(
    ("language", "actor"),
    [("en", "Quorrel"), ("en", "Tessaly Harbour Foods"), ("zh", "峤朗"), ("zh", "沅棠食品")],
)
def test_one_actors_news_is_a_story_for_each_deed(language, actor, judges):
    articles = told(*(report.format(actor) for deed in DEEDS[language] for report in deed))

    assert grouped(articles, judges) == [["0", "1"], ["2", "3"], ["4", "5"]]
    for pair in combinations(articles[::2], 2):
        assert len(group_articles(pair, judges)) == 2


def test_a_round_up_stands_alone(judges):
    events = reports("quake-chile", "recall", "strike")
    [briefing] = told(
        "Morning briefing: Chile earthquake, Veltra recall, Port Harlan strike|An earthquake has "
        "killed three people in northern Chile.\nVeltra is recalling 80,000 electric cars.\nDock "
        "workers have begun a strike at Port Harlan."
    )

    assert grouped([briefing, *events], judges) == [
        ["0"],
        *by_event("quake-chile", "recall", "strike"),
    ]


def test_a_bare_headline_joins_its_story_in_either_script(judges):
    headlines = told("Dock workers strike at Port Harlan", "雲南大理漾濞縣發生5.6級地震")

    assert grouped([*headlines, *reports("strike", "zh-quake-yunnan")], judges) == [
        ["0", "strike/0", "strike/1"],
        ["1", "zh-quake-yunnan/0", "zh-quake-yunnan/1"],
    ]


@pytest.mark.parametrize("at_once", [1_000, 20])
def test_a_burst_is_one_story_for_each_event(at_once, judges):
    articles = burst("quake-chile", 100) + burst("quake-japan", 100)

    stories = group_articles(articles, judges, at_once)

    assert [(len(s), len({a.id.partition("/")[0] for a in s})) for s in stories] == [(100, 1)] * 2


def test_a_story_never_outgrows_what_can_be_summarised(judges, monkeypatch):
    monkeypatch.setattr(placing, "MAX_STORY_ARTICLES", 2)

    assert sorted(map(len, group_articles(reports("quake-chile"), judges))) == [1, 2]


@given(st.lists(st.text(max_size=30), max_size=5), st.randoms(use_true_random=False))
def test_any_order_of_any_text_gives_the_same_partition(judges, texts, random):
    articles = [Article(str(n), text) for n, text in enumerate(texts)] + reports("recall")
    stories = group_articles(articles, judges)

    assert sorted(a.id for story in stories for a in story) == sorted(a.id for a in articles)
    assert group_articles(random.sample(articles, len(articles)), judges) == stories


def test_grouping_loads_no_training_library():
    program = (
        "import sys, newsloom.models.grouping.archive;"
        "sys.exit(bool({'torch', 'sklearn'} & set(sys.modules)))"
    )

    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
