"""Retraining on the accident reports with the real commands, and the grid's memory at scale."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from zlib import crc32

import numpy as np

from benchmarks.common import make_runtime, parser, print_table
from newsloom.kinds import Kind
from newsloom.models.runtime import Encoder
from newsloom.training.coherence.trainer import fit
from newsloom.training.run import TrainingRun


def retraining(reports: Path) -> dict[str, float]:
    """`train` leaves out the rows whose split is "test", and `evaluate` uses only those."""
    with tempfile.TemporaryDirectory() as home:
        own = {"NEWSLOOM_HOME": home, "NEWSLOOM_DATABASE_URL": "", "NEWSLOOM_BROKER_URL": ""}

        def newsloom(action: str) -> dict:
            command = [sys.executable, "-m", "newsloom", action, "coherence", str(reports)]
            printed = subprocess.check_output([*command, "--format", "json"], env=os.environ | own)
            return json.loads(printed.splitlines()[0])

        before = newsloom("evaluate")["value"]
        start = time.monotonic()
        newsloom("train")
        seconds = time.monotonic() - start
        return {"shipped": before, "retrained": newsloom("evaluate")["value"], "seconds": seconds}


class RandomEncoder(Encoder):
    """Memory does not depend on what vectors mean, and real ones would take most of the time."""

    dimensions = 384

    def _embed(self, texts: list[str]) -> np.ndarray:
        generators = [np.random.default_rng(crc32(text.encode())) for text in texts]
        return np.stack([each.normal(size=self.dimensions) for each in generators])


def grid_memory(documents: int) -> dict[str, float]:
    records = [
        {"sentences": [f"Sentence {place} of document {number}." for place in range(8)]}
        for number in range(documents)
    ]
    runtime = make_runtime()
    runtime.encoder = lambda name: RandomEncoder("random")
    fit(records, TrainingRun(Kind.COHERENCE, "grid", "en", runtime, settings={"epochs": 1}))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return {"documents": documents, "peak MB": peak}


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--documents", type=int, default=100_000, help="to train the grid on")
    options = arguments.parse_args()
    print_table([retraining(options.data / "coherence" / "accidents.jsonl")])
    print_table([grid_memory(options.documents)])


if __name__ == "__main__":
    main()
