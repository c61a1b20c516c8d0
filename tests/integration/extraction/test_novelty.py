import pytest

from newsloom.models.text.novelty import find_news


@pytest.mark.parametrize(
    ("language", "plan", "report"),
    [
        (
            "en",
            "The senate will ratify the fisheries treaty with Orvania on Monday.",
            "The senate ratified the fisheries treaty with Orvania on Monday.",
        ),
        ("zh", "青屿跨海大桥将于8日正式通车。", "青屿跨海大桥8日正式通车。"),
    ],
)
def test_that_a_plan_was_carried_out_is_news_once(pipeline, language, plan, report):
    judge = pipeline.fact_judge(language)
    assert [place for place, _ in find_news(judge, [report], [plan], [])] == [0]
    assert find_news(judge, [report], [report, plan], []) == []
