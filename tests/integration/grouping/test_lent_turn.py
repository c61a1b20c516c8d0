"""Interactive jobs that come while a large grouping is deciding."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import pytest

from newsloom.db import grouping_turn
from newsloom.tasks import grouping as task
from tests.integration.grouping.news import by_event, reports

QUAKE, STRIKE = reports("quake-chile"), reports("strike")


@pytest.fixture
def meanwhile(desk, monkeypatch):
    """Calls one of its arguments during each decision of the large job, and lists their sizes."""
    monkeypatch.setattr(task, "_QUICKLY_DECIDED", 1)

    def arrange(*calls):
        waiting, sizes, calling = list(calls), [], Event()

        def place(arrivals, *rest, healthy=task.place):
            groups = healthy(arrivals, *rest)
            if not calling.is_set():
                sizes.append(len(arrivals))
                calling.set()
                if waiting:
                    waiting.pop(0)()
                calling.clear()
            return groups

        monkeypatch.setattr(task, "place", place)
        return sizes

    return arrange


def overtake(desk, article):
    return desk.run(desk.submit(article, interactive=True))


def test_an_article_goes_ahead_and_then_joins_the_story_that_was_being_founded(desk, meanwhile):
    def ask():
        overtake(desk, QUAKE[0])
        assert desk.groups() == [[QUAKE[0].id]]

    sizes = meanwhile(ask)

    jobs = desk.arrive(*QUAKE[1:], *STRIKE)

    assert sizes == [4, 1]
    assert desk.groups() == by_event("quake-chile", "strike")
    assert {each.story for each in desk.client.jobs.get_many(jobs)} == desk.stories().keys()


def test_the_large_job_does_not_answer_for_the_other_s_story(desk, meanwhile):
    sizes = meanwhile(lambda: [overtake(desk, each) for each in STRIKE])

    jobs = desk.arrive(*QUAKE)

    assert (sizes, len(jobs)) == ([3, 2], 1)
    assert desk.groups() == by_event("quake-chile", "strike")


def test_an_article_that_both_were_given_is_placed_once(desk, meanwhile):
    edit = replace(QUAKE[0], text=f"{QUAKE[0].text} Schools are shut.")
    meanwhile(lambda: overtake(desk, edit))

    desk.arrive(*QUAKE)

    [story] = desk.stories()
    held = {each.id: each.text for each in desk.client.stories.articles(story)}
    assert held == {each.id: each.text for each in (edit, *QUAKE[1:])}


def test_an_edit_makes_the_large_job_decide_again_but_only_twice(desk, meanwhile):
    desk.arrive(STRIKE[0])
    free = []

    def edit():
        free.append(desk.database.read(grouping_turn.is_free, urgently=True))
        if free[-1]:
            overtake(desk, replace(STRIKE[0], text=f"{STRIKE[0].text} It is day {len(free)}."))

    sizes = meanwhile(edit, edit, edit)

    desk.arrive(*QUAKE)

    assert (free, sizes) == ([True, True, False], [3, 3, 3])


def test_the_large_job_stores_nothing_until_it_has_its_turn_back(desk, meanwhile, monkeypatch):
    borrower, waits = desk.claim(desk.submit(STRIKE[0], interactive=True)), Event()
    meanwhile(lambda: desk.database.write(grouping_turn.take, borrower))
    monkeypatch.setattr(task.time, "sleep", lambda _: waits.set())

    with ThreadPoolExecutor(1) as pool:
        large = pool.submit(desk.arrive, *QUAKE)
        assert waits.wait(30)
        stored = desk.groups()
        desk.client.jobs.cancel(borrower.job)
        large.result()

    assert (stored, desk.groups()) == ([], by_event("quake-chile"))
