import signal
import subprocess
import sys
import threading
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest
from sqlalchemy import func, select

from harness.installation import Installation, eventually
from newsloom.db import training
from newsloom.db.tables.training import BlobChunkRow
from newsloom.errors import InputError, LeaseLostError, NotFoundError
from newsloom.kinds import KINDS, Kind
from newsloom.training.coherence import trainer as coherence
from tests.integration.training import counting
from tests.integration.training.desk import (
    SLOT,
    claimed,
    let_leases_lapse,
    reports,
    stored,
    variant,
    work,
)

ROOT = Path(__file__).parents[3]


@pytest.fixture
def untrained(monkeypatch):
    """A trainer that learns nothing, for tests of what happens around it."""
    monkeypatch.setattr(coherence, "fit", lambda records, run: variant(1))


def finished(client, records, **choices):
    run = client.training.start("coherence", records, **choices)
    work(client.backend, run.id)
    return client.training.get(run.id)


def chunks(client):
    count = select(func.count()).select_from(BlobChunkRow)
    return client.backend.database.read(lambda connection: connection.scalar(count))


@pytest.mark.parametrize(("point", "steps_kept"), [("training", 1), ("promotion", 3)])
def test_sigkill_leaves_the_active_version_whole_and_the_run_resumable(
    tmp_path, database_url, monkeypatch, point, steps_kept
):
    monkeypatch.setitem(KINDS, Kind.COHERENCE, counting.SPEC)
    with Installation(tmp_path, database_url=database_url) as installation:
        client = installation.client
        versions, weights = client.models.list(), client.models.export(SLOT)
        run = client.training.start("coherence", reports())

        command = [sys.executable, "-m", counting.NAME, run.id, point]
        died = subprocess.run(command, env=installation.environment(), cwd=ROOT)

        assert died.returncode == -signal.SIGKILL
        assert (client.models.list(), client.models.export(SLOT)) == (versions, weights)

        let_leases_lapse(client)
        work(client.backend, run.id)

        assert client.training.get(run.id).state == "promoted"
        assert client.models.get(SLOT).settings["resumed"] == steps_kept
        assert chunks(client) == 0


def test_a_deliberately_bad_candidate_is_refused_and_kept(installation):
    client = installation.client
    active = client.models.get(SLOT)

    run = finished(client, reports(news_first=True), from_scratch=True, settings={"rate": 1e-30})

    assert (run.state, run.detail.partition(":")[0]) == ("refused", "not better beyond noise")
    assert client.models.get(SLOT) == active
    assert client.models.get(run.version).scores["quality"] < 0.5


def test_a_cancelled_run_stops_and_the_same_request_takes_up_its_checkpoint(client, monkeypatch):
    started = client.training.start("coherence", reports())
    checkpoints = []

    def fit(records, run):
        checkpoints.append(run.checkpoint)
        if run.checkpoint:
            return variant(1)
        run.save({"step": np.array(1)})
        client.training.cancel(started.id)
        eventually(lambda: run.report(0.5, "training"))

    monkeypatch.setattr(coherence, "fit", fit)
    work(client.backend, started.id)
    assert client.training.get(started.id).state == "cancelled"

    resumed = finished(client, reports())

    assert (resumed.id, resumed.state) == (started.id, "refused")
    assert [each and list(each) for each in checkpoints] == [None, ["step"]]


def test_a_checkpoint_made_against_another_active_version_is_dropped(client, monkeypatch):
    checkpoints = []

    def fit(records, run):
        checkpoints.append(run.checkpoint)
        run.save({"step": np.array(1)})
        raise InputError("stop here")

    monkeypatch.setattr(coherence, "fit", fit)
    first = finished(client, reports())
    client.models.promote(stored(client, variant(2)))

    assert finished(client, reports()).id == first.id
    assert checkpoints == [None, None]


def test_a_promotion_by_the_operator_during_a_run_is_not_overridden(client, monkeypatch):
    def fit(records, run):
        client.models.promote(stored(client, variant(2)))
        return variant(1)

    def score(artifact, records, run):
        return {"quality": [float(artifact.id == variant(1).id)] * len(records)}

    monkeypatch.setattr(coherence, "fit", fit)
    monkeypatch.setattr(coherence, "score", score)
    run = finished(client, reports())

    assert (run.state, client.models.get(SLOT).id) == ("refused", variant(2).id)
    assert "another version became active" in run.detail


def test_two_runs_of_one_slot_take_turns(client, untrained):
    first, second = (client.training.start("coherence", reports(), seed=n) for n in (1, 2))
    claim = claimed(client, first.id)

    waiting = threading.Thread(target=work, args=(client.backend, second.id))
    waiting.start()
    eventually(lambda: f"waiting for run {first.id}" in client.training.get(second.id).detail)
    client.training.cancel(first.id)
    waiting.join()

    ended = client.training.get(second.id)
    assert ended.state == "refused"
    assert f"{ended.score:.3f} against {ended.active_score:.3f}" in ended.detail
    with pytest.raises(LeaseLostError):
        client.backend.database.write(training.save, claim, checkpoint="late")


def test_too_little_data_is_refused_and_more_articles_then_count(client, untrained):
    assert "no articles are stored" in finished(client, None).detail
    client.submit(reports(3), grouping="each")
    run = finished(client, None)
    assert run.state == "failed"
    assert "3 usable records, and at least 25 are needed" in run.detail

    client.submit(reports(40, first=3), grouping="each")
    made = client.models.get(finished(client, None).version)

    assert made.data["records"] + made.data["held_out"] == 43


def test_the_language_is_that_of_most_records_whatever_their_fields_are_called(installation):
    chinese = [{"正文": f"第{n}号桥周一恢复通车。维修用了两年。公交车五月恢复。"} for n in range(4)]

    run = finished(installation.client, [*reports(3), {"documents": chinese}])

    assert "for 'zh': 4 usable records" in run.detail


@pytest.mark.parametrize(
    ("kind", "choices", "complaint"),
    [
        ("grammar", {}, "kind must be one of"),
        ("extraction", {"method": "lead"}, "learns nothing"),
        ("facts", {}, "cannot learn from the stored articles"),
        ("fusion", {"language": "fr"}, "language must be en or zh"),
        ("fusion", {"seed": -1}, "seed must be"),
        ("fusion", {"settings": {"rate": float("nan")}}, "finite numbers"),
        ("fusion", {"records": [{"text": "x" * 5_000_000}, "text"]}, "record 2"),
    ],
)
def test_a_bad_request_is_refused_and_leaves_nothing(unchanged, kind, choices, complaint):
    client = unchanged
    with pytest.raises(InputError, match=complaint):
        client.training.start(kind, **choices)

    assert (client.training.history().items, chunks(client)) == ((), 0)


def test_pruning_takes_refused_candidates_and_stopped_runs_but_not_live_ones(client, untrained):
    superseded, active = (client.models.promote(stored(client, variant(n))) for n in (2, 3))
    refused, failed = finished(client, reports()), finished(client, reports(2))
    queued = client.training.start("coherence", reports(), seed=1)
    assert client.backend.database.write(training.prune, refused.created) == 0

    assert client.backend.database.write(training.prune, datetime(2999, 1, 1, tzinfo=UTC)) == 1

    assert [run.id for run in client.training.history().items] == [queued.id]
    assert chunks(client) == 1
    assert client.models.rollback(active.slot).id == superseded.id
    with pytest.raises(NotFoundError):
        client.jobs.retry(failed.id)
