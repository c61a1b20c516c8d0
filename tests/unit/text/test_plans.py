from datetime import UTC, datetime

import pytest

from newsloom.models.text.plans import carries_out, has_expired

MONDAY = datetime(2024, 1, 1, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("plan", "report", "language", "done"),
    [
        ("Okoro is expected to be sworn in.", "Okoro was sworn in.", "en", True),
        ("Okoro is expected to be sworn in.", "Okoro was not sworn in.", "en", False),
        ("Okoro is expected to be sworn in.", "Okoro will be sworn in at noon.", "en", False),
        ("Tolvane to cut 300 jobs", "Tolvane cuts jobs in Halden", "en", True),
        ("Tolvane refuses to cut jobs", "Quillon cuts jobs in Halden", "en", False),
        ("Okoro will speak on Monday.", "Okoro was heckled on Monday.", "en", True),
        ("Okoro will speak on Friday.", "Okoro was heckled on Monday.", "en", False),
        ("Okoro will speak on Friday, aides said on Monday.", "He left on Monday.", "en", False),
        ("两国将签署渔业协定。", "两国已签署渔业协定。", "zh", True),
        ("两国将签署渔业协定。", "两国今天仍未签署渔业协定。", "zh", False),
        ("市长今天表示将修改条例。", "议会今天审查预算。", "zh", False),
    ],
)
def test_tense_and_day_tell_a_report_from_a_preview(plan, report, language, done):
    assert carries_out(plan, report, language, alike=0.5) == done


def test_a_report_of_something_else_carries_nothing_out():
    assert not carries_out("The senate will vote.", "The union voted.", "en", alike=0.05)


@pytest.mark.parametrize(
    ("text", "language", "last_day"),
    [
        ("The senate will vote on Wednesday.", "en", 3),
        ("The senate is set to vote tomorrow.", "en", 2),
        ("The senate will vote on Jan. 5.", "en", 5),
        ("The senate said on Monday that it will vote in May.", "en", None),
        ("The senate voted on Monday.", "en", None),
        ("议会将于3日表决。", "zh", 3),
        ("On Wednesday, the senate will vote.", "en", 3),
        ("On Monday, aides said that the senate will vote.", "en", None),
        ("1月3日，议会将在青屿表决。", "zh", 3),
        ("议长计划在周三举行表决。", "zh", 3),
        ("议会明天表决。", "zh", 2),
        ("警方今天将嫌犯送办。", "zh", None),
    ],
)
def test_a_plan_expires_when_its_day_is_over(text, language, last_day):
    current = [
        day
        for day in range(1, 21)
        if not has_expired(text, language, MONDAY, MONDAY.replace(day=day))
    ]
    assert current == list(range(1, (last_day or 20) + 1))
