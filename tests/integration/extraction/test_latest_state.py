from datetime import UTC, datetime

import numpy as np
import pytest

from newsloom.domain import Article, Options
from newsloom.models.extraction.corrections import find_corrections
from tests.integration.extraction.reports import FERRY

EARLY = (
    "A bus plunged into a ravine near Halden on Monday, killing 12 people, police said. "
    "The bus was taking pilgrims to the shrine at Orrin."
)


@pytest.mark.parametrize(
    ("later", "toll"),
    [
        ("The death toll from a bus crash near Halden rose to 15 on Tuesday.", "15"),
        ("Police on Tuesday lowered the death toll in the Halden bus crash to 11.", "11"),
        ("Fifteen people died when a bus fell into a ravine near Halden, police said.", "Fifteen"),
    ],
)
@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize("words", [20, 100, 2_000])
def test_the_later_toll_replaces_the_earlier(extract, later, toll, dated, words):
    text = extract(EARLY, f"{later} The road has reopened.", dated=dated, words=words).text
    assert toll in text
    assert "12" not in text


def test_many_early_reports_and_a_late_reprint_do_not_outvote_a_correction(extract):
    others = [
        "Twelve pilgrims were killed on Monday when their bus left the road outside Halden.",
        "Police in Halden say that 12 people died in a bus crash. The driver is in custody.",
    ]
    correction = "Officials said the death toll in the Halden bus crash had risen to 15."
    text = extract(EARLY, *others, correction, EARLY, dated=True).text
    assert "15" in text
    assert "12" not in text
    assert "Twelve" not in text


def test_a_chinese_correction(extract):
    text = extract(
        "青屿市一辆大巴5日坠入山谷，造成12人死亡。事发时大巴正开往南礁镇。",
        "记者6日获悉，青屿市大巴坠谷事故遇难人数升至15人。事故原因正在调查。",
        dated=True,
    ).text
    assert "15人" in text
    assert "12人" not in text


def test_a_figure_that_is_no_toll_is_corrected_too(extract):
    text = extract(
        "A magnitude 6.4 earthquake struck the Orrin coast on Monday. Trains were halted.",
        "Seismologists revised the Orrin coast earthquake to magnitude 6.1. No tsunami followed.",
        dated=True,
    ).text
    assert "6.1" in text
    assert "6.4" not in text


@pytest.mark.parametrize(
    ("earlier", "later", "stale", "current"),
    [
        (
            "Four cavers are missing in the flooded Grell caves, rescuers said on Monday.",
            "All four cavers were found alive in the Grell caves on Tuesday, rescuers said.",
            "missing",
            "found alive",
        ),
        (
            "Officials ordered the evacuation of Tarn Valley on Monday as a wildfire neared.",
            "Officials lifted the evacuation order for Tarn Valley on Tuesday as the fire eased.",
            "ordered",
            "lifted",
        ),
        (
            "云岭矿区发生透水事故，7名工人仍然失联。",
            "云岭矿区透水事故中失联的7名工人已全部获救。",
            "仍然失联",
            "全部获救",
        ),
    ],
)
def test_a_later_state_replaces_the_earlier(extract, earlier, later, stale, current):
    text = extract(earlier, later, dated=True).text
    assert current in text
    assert stale not in text


def test_a_new_count_of_the_dead_ends_an_old_count_of_the_missing(extract):
    text = extract(
        f"{EARLY} Nine passengers are still missing.",
        "The death toll from the Halden bus crash rose to 21 after divers searched the wreck.",
        dated=True,
    ).text
    assert "21" in text
    assert "missing" not in text


def test_the_title_gives_the_corrected_figure_too(pipeline):
    reports = [
        (
            "Regulator fines Quillon Bank $45 million",
            "The banking regulator fined Quillon Bank $45 million on Monday for hiding losses.",
        ),
        (
            "Correction: Quillon Bank",
            "The banking regulator fined Quillon Bank $54 million on Monday for hiding losses.",
        ),
    ]
    articles = [
        Article(str(hour), text, title, datetime(2024, 1, 1, hour, tzinfo=UTC))
        for hour, (title, text) in enumerate(reports)
    ]
    summary = pipeline.summarize("story", articles, Options())
    assert "$54 million" in summary.text
    assert "45" not in summary.text + summary.title


def test_a_toll_that_only_the_newest_report_has_is_given(extract):
    text = extract(
        "An Orvania Air jet crashed near Lyr airport on Monday, the airline said. Flight 204 had "
        "182 people on board. It came down minutes after take-off.",
        "A passenger jet came down in a suburb of Lyr on Monday. Its pilot had called for help.",
        "At least 150 people died in the Lyr air crash, and the number may rise, police said.",
        dated=True,
        words=40,
    ).text
    assert "150" in text


def test_a_first_death_is_told_although_its_report_repeats_the_event(extract):
    death = (
        "One passenger has died in hospital after a ferry ran aground near Skarn Point, the coast "
        "guard said on Wednesday."
    )
    assert "died" in extract(FERRY[0], FERRY[2], death, dated=True).text


@pytest.mark.parametrize(
    ("preview", "report", "plan"),
    [
        (
            "The senate will vote on the fisheries treaty with Orvania, its speaker said. "
            "The result is expected to be close.",
            "The senate voted by 61 to 39 for the fisheries treaty with Orvania.",
            "will vote",
        ),
        (
            "Envoys of Orvania and Korvath are set to meet in Lyr on Monday to discuss a truce.",
            "Orvania and Korvath opened their first direct talks in Lyr on Monday.",
            "set to meet",
        ),
        (
            "前议员罗启帆明天将刑满出狱，他因非法集会被判入狱10个月。",
            "前议员罗启帆今天刑满出狱，数十名支持者到场迎接。",
            "将刑满",
        ),
    ],
)
@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize("words", [30, 2_000])
def test_a_preview_gives_way_to_the_report(extract, preview, report, plan, dated, words):
    text = extract(preview, report, dated=dated, words=words).text
    assert report in text
    assert plan not in text
    assert "expected" not in text


def test_a_plan_that_is_still_to_come_is_kept(extract):
    assert "will try to refloat" in extract(*FERRY, dated=True, words=2_000).text


def test_today_means_one_day_throughout(extract):
    text = extract(
        "青屿港今天因台风关闭，30艘货轮在港外等候。",
        "青屿港务局今天表示，台风造成港口两座吊机倒塌，损失约8000万元。",
        dated=True,
        sentences=4,
    ).text
    assert text.count("今天") == 1


def test_two_counts_of_the_same_dead_are_not_both_given(extract):
    summary = extract(
        "A cholera outbreak in Orvania has killed 1,587 people, the health ministry said.",
        "Cholera is spreading in Orvania. Clinics are short of clean water. Aid has been slow. "
        "Schools are shut. The disease now affects five provinces, with 1,487 deaths recorded.",
        dated=True,
        sentences=6,
    )
    assert ("1,587" in summary.text) != ("1,487" in summary.text)


def test_a_toll_that_a_report_in_another_language_raised_is_left_out(pipeline):
    texts = [
        "A landslide buried homes in Lyr on Monday. Three people were killed, police said.",
        "Rescuers dug through the night after a landslide hit the town of Lyr on Monday.",
        "利尔镇山体滑坡造成的死亡人数已上升至12人。",
    ]
    articles = [
        Article(str(hour), text, published=datetime(2024, 1, 1, hour, tzinfo=UTC))
        for hour, text in enumerate(texts)
    ]
    before, after = (pipeline.summarize("story", articles[:n], Options()).text for n in (2, 3))
    assert "Three people" in before
    assert "landslide" in after
    assert "Three people" not in after


@pytest.mark.parametrize("who", ["The president", "President Aldo Marsh"])
def test_what_became_of_the_subject_opens_in_place_of_the_first_report(extract, who):
    summary = extract(
        "Federal judges swore in Ines Okoro as the prosecutor for Lyr on Monday, the court said. "
        "She had led its fraud unit for nine years. The post had been empty since March.",
        f"{who} fired Lyr's prosecutor, Ines Okoro, hours after she was sworn in by the judges.",
        dated=True,
    )
    assert "fired" in summary.sentences[0].text


def test_a_follow_up_does_not_get_the_first_reports_headline(pipeline):
    first = "A ferry with 212 people aboard ran aground off Skarn Point on Tuesday morning."
    later = "Tugs refloated the ferry on Tuesday, hours after it ran aground off Skarn Point."
    articles = [
        Article(
            "a", first, "Ferry runs aground off Skarn Point", datetime(2024, 1, 2, 8, tzinfo=UTC)
        ),
        Article(
            "b", later, "Inquiry begins as ferry is freed", datetime(2024, 1, 2, 20, tzinfo=UTC)
        ),
    ]
    summary = pipeline.summarize("story", articles, Options())
    assert "refloated" in summary.sentences[0].text
    assert "runs aground" not in summary.title


@pytest.mark.parametrize(
    ("report", "exact", "lesser"),
    [
        ("青屿西部5日发生强震，造成至少132人死亡、{}人受伤。", "570", "数百"),
        ("青屿西部5日发生强震，造成至少132人死亡、{}人受伤。", "570", "480"),
        ("青屿西部5日发生强震，造成{}人死亡，大量房屋倒塌。", "132", "上百"),
        ("A quake struck Halden on Monday, killing 132 people and injuring {}.", "570", "480"),
        ("A quake struck western Halden on Monday, and {} people died.", "320", "a few hundred"),
    ],
)
def test_a_vaguer_toll_or_fewer_injured_correct_nothing(pipeline, report, exact, lesser):
    texts = [report.format(exact), report.format(lesser)]
    language = "en" if report.isascii() else "zh"
    judge = pipeline.fact_judge(language, pipeline.pin(language, Options()))

    overtaken = find_corrections(
        texts,
        language,
        judge.compare(texts, texts),
        published=np.array([1.0, 2.0]),
        prominent=np.ones(2, dtype=bool),
        headline=np.zeros(2, dtype=bool),
        comparable=~np.eye(2, dtype=bool),
    )

    assert not overtaken[0, 1]
