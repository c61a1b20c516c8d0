"""The dimension grid paper's two experiments and its sweep of k, beside the default ranker."""

from collections.abc import Sequence
from functools import cache

import matplotlib.pyplot as plt
import numpy as np

from benchmarks.common import IMAGES, make_runtime, parser, print_table
from newsloom.domain import Record
from newsloom.kinds import Kind
from newsloom.models.pipeline import FixedRegistry, Pipeline
from newsloom.models.runtime import Encoder, Runtime
from newsloom.training.coherence.evaluation import evaluate
from newsloom.training.coherence.trainer import fit
from newsloom.training.run import TrainingRun
from recipes.data import read_rows

SWEEP = (5, 10, 15, 20, 25, 30)
# Each corpus's file, and the k that the paper chose for it.
CORPORA = {
    "Accidents": ("accidents", 20),
    "Earthquakes": ("earthquakes", 20),
    "DUC 2003 pairs": ("duc2003_pairs", 15),
}


class RememberingEncoder(Encoder):
    """Every fit of the sweep reads the same sentences."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__(encoder.name)
        self.dimensions = encoder.dimensions
        self._vector = cache(lambda text: encoder.encode([text])[0])

    def _embed(self, texts: list[str]) -> np.ndarray:
        return np.stack([self._vector(text) for text in texts])


def accuracy(records: Sequence[Record], runtime: Runtime, method: str, **settings) -> float:
    """Fit on the whole training half, and score on the test half."""
    run = TrainingRun(Kind.COHERENCE, method, "en", runtime, settings=settings)
    artifact = fit([record for record in records if record["split"] == "train"], run)
    return evaluate(records, Pipeline(runtime, FixedRegistry(artifact)), method)[0]["value"]


def plot(sweeps: dict[str, dict[int, float]], rankers: dict[str, float]) -> None:
    figure, panels = plt.subplots(1, len(sweeps), figsize=(10, 3), layout="constrained")
    for panel, (name, sweep) in zip(panels, sweeps.items(), strict=True):
        panel.plot(list(sweep), list(sweep.values()), marker="o", label="grid")
        panel.axhline(rankers[name], color="tab:orange", linestyle="--", label="ranker")
        panel.set(title=name, xlabel="clusters (k)", xticks=SWEEP)
    panels[0].set_ylabel("accuracy on the test half")
    panels[0].legend()
    IMAGES.mkdir(exist_ok=True)
    figure.savefig(IMAGES / "coherence-sweep.png", dpi=100)


def main() -> None:
    data = parser(__doc__).parse_args().data
    runtime = make_runtime()
    encoder = RememberingEncoder(runtime.encoder(runtime.english_encoder))
    runtime.encoder = lambda name: encoder
    corpora = {name: read_rows(data, f"coherence/{file}") for name, (file, _) in CORPORA.items()}

    @cache
    def grid(name: str, k: int) -> float:
        return accuracy(corpora[name], runtime, "grid", clusters=k)

    rankers = {name: accuracy(records, runtime, "ranker") for name, records in corpora.items()}
    print_table(
        {"corpus": name, "ranker": rankers[name], "grid": grid(name, k)}
        for name, (_, k) in CORPORA.items()
    )
    sweeps = {name: {k: grid(name, k) for k in SWEEP} for name in corpora}
    print_table({"corpus": n} | {f"k={k}": v for k, v in s.items()} for n, s in sweeps.items())
    plot(sweeps, rankers)


if __name__ == "__main__":
    main()
