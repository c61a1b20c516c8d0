from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from sqlalchemy import update

from harness.samples import story
from newsloom.db import leases
from newsloom.db.leases import Holder
from newsloom.db.tables.jobs import JobRow
from newsloom.domain import Step
from newsloom.errors import ConflictError, LeaseLostError
from newsloom.workers.sweeper import sweep


def submit(client, *numbers, **options):
    return [job.id for job in client.submit([story(n) for n in numbers], **options)]


def claim(client, named, step=Step.EXTRACT, *, seconds=60, batch=16):
    holder = Holder("tester", seconds, batch)
    return client.backend.database.write(leases.claim, step, named, holder, overtake=True)[0]


def claimed(client, named, **options):
    return [each.job for each in claim(client, named, **options)]


def let_time_pass(client):
    past = datetime(2020, 1, 1, tzinfo=UTC)
    aged = update(JobRow).values(ready=past, reminder=past)
    client.backend.database.write(lambda connection: connection.execute(aged))


def test_racing_workers_claim_each_job_once(client):
    ids = submit(client, *range(60))
    let_time_pass(client)

    with ThreadPoolExecutor(4) as pool:
        taken = [job for jobs in pool.map(lambda j: claimed(client, [j]), ids * 2) for job in jobs]

    assert sorted(taken) == sorted(ids)


def test_a_worker_that_wakes_late_stores_nothing(client):
    database = client.backend.database
    ids = submit(client, 1)
    late = claim(client, ids, seconds=-1)
    assert database.write(leases.expire, "gone", max_attempts=3) == ids
    let_time_pass(client)
    current = claim(client, ids)

    assert database.write(leases.advance, late) == set()
    with pytest.raises(LeaseLostError):
        database.write(leases.report, late[0], {})
    assert database.write(leases.advance, current) == set(ids)
    assert client.jobs.get(ids[0]).step == "fuse"


def test_a_renewed_lease_does_not_lapse(client):
    claims = claim(client, submit(client, 1), seconds=-1)
    client.backend.database.write(leases.renew, claims, 60)

    assert client.backend.database.write(leases.expire, "gone", max_attempts=3) == []


def test_an_interactive_job_overtakes_the_backlog(client):
    backlog = submit(client, *range(30))
    urgent = submit(client, 99, interactive=True)

    assert claimed(client, backlog[:4]) == urgent
    assert claimed(client, backlog[:4]) == backlog[:4]


def test_a_backlog_is_batched_but_fresh_jobs_are_left_to_idle_workers(client):
    ids = submit(client, *range(20))
    assert claimed(client, ids[:1]) == ids[:1]

    let_time_pass(client)
    assert len(claimed(client, ids[1:2])) == 8


def test_a_job_whose_message_was_lost_is_reached_in_a_queue_that_never_empties(client):
    (lost,) = submit(client, 0)
    let_time_pass(client)

    assert lost in claimed(client, submit(client, *range(1, 9)))


def test_a_job_that_has_failed_backs_off_then_runs_alone_until_its_last_attempt(client):
    database = client.backend.database
    bad, *good = submit(client, *range(5))
    database.write(leases.fail, claim(client, [bad], batch=0)[0], "first", max_attempts=2)
    assert claimed(client, [bad]) == []

    let_time_pass(client)
    assert claimed(client, [bad, good[0]], batch=0) == [good[0]]
    (again,) = claim(client, [bad])
    database.write(leases.fail, again, "second", max_attempts=2)

    assert (client.jobs.get(bad).state, client.jobs.get(bad).error) == ("failed", "second")
    assert client.jobs.retry(bad).state == "queued"


def test_a_cancelled_job_stores_nothing(client):
    (job,) = submit(client, 1)
    claims = claim(client, [job])

    assert client.jobs.cancel(job).state == "cancelled"
    assert client.backend.database.write(leases.advance, claims) == set()


def test_a_finished_job_is_neither_cancelled_nor_retried(client):
    (job,) = submit(client, 1, stages="extract")
    client.backend.database.write(leases.advance, claim(client, [job]))

    for change in (client.jobs.cancel, client.jobs.retry):
        with pytest.raises(ConflictError, match="is done"):
            change(job)


def test_the_sweeper_refills_an_empty_queue_and_never_multiplies_a_backlog(client):
    dispatcher = client.backend.dispatcher
    submit(client, 1, 2, 3)
    let_time_pass(client)
    sweep(client.backend)
    assert dispatcher.depth(Step.EXTRACT) == 3

    with dispatcher.app.connection() as connection:
        connection.default_channel.queue_purge(dispatcher.queue(Step.EXTRACT))
    assert dispatcher.depth(Step.EXTRACT) == 0
    sweep(client.backend)
    assert dispatcher.depth(Step.EXTRACT) == 3
