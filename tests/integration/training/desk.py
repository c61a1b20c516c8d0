"""Reports whose news comes last, which the shipped ranker dislikes, and a worker to hand."""

import random

from sqlalchemy import update

from newsloom.artifact import Artifact, shipped
from newsloom.db import artifacts, leases, training
from newsloom.db.portable import now
from newsloom.db.tables.jobs import JobRow
from newsloom.domain import Step
from newsloom.kinds import Kind
from newsloom.services.registry import describe
from newsloom.tasks.context import WorkerContext
from newsloom.tasks.leased import run_step

SLOT = "coherence-ranker-en"
_TOWNS = ["Halden", "Marlow", "Ostrava", "Brindle", "Corvo", "Tarn", "Wexley", "Pell"]


def reports(count=40, first=0, *, news_first=False):
    made = []
    for number in range(first, first + count):
        town = random.Random(number).choice(_TOWNS)
        sentences = [
            f"A fire destroyed mill {number} in {town} on Monday.",
            f"However, its {number + 30} staff were not hurt.",
            f"They also said that it cost {number + 7} million.",
        ]
        text = " ".join(sentences if news_first else reversed(sentences))
        made.append({"id": f"report-{number}", "text": text})
    return made


def claimed(client, run):
    """Claim a run's job as another worker, and take its slot's turn."""
    holder, database = leases.Holder("another worker", 600, 0), client.backend.database
    (claim,), _ = database.write(leases.claim, Step.TRAIN, [run], holder, overtake=False)
    assert database.write(training.take_turn, claim, SLOT) is None
    return claim


def work(backend, run):
    """Do a run's job here, as a worker would."""
    context = WorkerContext(backend.settings, "test")
    context.backend = backend
    run_step(context, Step.TRAIN, [run])


def let_leases_lapse(client):
    """Skip the wait for a dead worker's lease, and for the back-off after it."""

    def lapse(connection):
        past = now(connection).replace(year=2000)
        connection.execute(update(JobRow).values(lease_end=past))
        leases.expire(connection, "its worker stopped", max_attempts=9)
        connection.execute(update(JobRow).values(ready=past, reminder=past))

    client.backend.database.write(lapse)


def variant(number, **changes):
    """The shipped English ranker, as another version."""
    original = shipped(Kind.COHERENCE, "ranker", "en")
    return original.with_card(data={"variant": number}, **changes)


def with_a_blank_ranker(client):
    """Make a ranker active that has learned nothing, so that any training improves on it."""
    original = shipped(Kind.COHERENCE, "ranker", "en")
    arrays = {
        name: array if name.endswith((".columns", ".range")) else 0 * array
        for name, array in original.arrays.items()
    }
    return client.models.promote(stored(client, Artifact(original.card, arrays))).id


def stored(client, artifact: Artifact, origin="trained"):
    save = artifacts.seed if origin == "shipped" else artifacts.store
    row = describe(artifact.card, artifact.checksum, origin)
    client.backend.database.write(save, row, artifact.to_bytes())
    return artifact.id
