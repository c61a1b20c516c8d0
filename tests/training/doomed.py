"""Does the run that is named, and dies of SIGKILL during its "training" or its "promotion"."""

import os
import signal
import sys

from newsloom import Client
from newsloom.db import training
from tests.training.desk import work

run, point = sys.argv[1:]
client = Client()
save, finish = training.save, training.finish
checkpoints = []


def die_in_second_checkpoint(connection, claim, **columns):
    """Its chunks are written, and the run does not name them yet."""
    checkpoints.extend(filter(None, [columns.get("checkpoint")]))
    if len(checkpoints) == 2:
        os.kill(os.getpid(), signal.SIGKILL)
    save(connection, claim, **columns)


def die_before_commit(*arguments):
    """The candidate is stored and made active, in a transaction that is still open."""
    finish(*arguments)
    os.kill(os.getpid(), signal.SIGKILL)


if point == "training":
    training.save = die_in_second_checkpoint
else:
    training.finish = die_before_commit
work(client.backend, run)
