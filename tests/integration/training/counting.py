"""A trainer that only counts its steps, and so starts in an instant.

Run as a program, it does the run that is named and dies of SIGKILL in "training" or "promotion".
"""

import os
import signal
import sys
from dataclasses import replace

import numpy as np

from newsloom import Client
from newsloom.db import training
from newsloom.kinds import KINDS, Kind
from newsloom.tasks import training as task
from tests.integration.training.desk import variant, work

FEWEST_RECORDS = 1
NAME = "tests.integration.training.counting"
SPEC = replace(KINDS[Kind.COHERENCE], trainer=NAME)


def usable(record, language):
    return True


def fit(records, run):
    """The result names the step that it resumed from."""
    resumed = run.checkpoint["step"].item() if run.checkpoint else 0
    for step in range(resumed, 3):
        run.save({"step": np.array(step + 1)})
    return variant(1, settings={"resumed": resumed})


def score(artifact, records, run):
    return {"quality": [float("resumed" in artifact.card.settings)] * len(records)}


def die(run, point):
    save, finish = training.save, training.finish

    def in_second_checkpoint(connection, claim, **columns):
        """Its chunks are written, and the run does not name them yet."""
        if columns.get("checkpoint") and training.saved(connection, run).checkpoint:
            os.kill(os.getpid(), signal.SIGKILL)
        save(connection, claim, **columns)

    def before_the_commit(*arguments):
        """The candidate is stored and made active, in a transaction that is still open."""
        finish(*arguments)
        os.kill(os.getpid(), signal.SIGKILL)

    training.save = in_second_checkpoint if point == "training" else save
    training.finish = before_the_commit
    task._WORK_PER_SAVE = 0
    KINDS[Kind.COHERENCE] = SPEC
    work(Client().backend, run)


if __name__ == "__main__":
    die(*sys.argv[1:])
