"""The fusion paper's ablation: the generator without its important words, and without its prior.

The three generators are trained alike, on a small recipe, and tested without the guard.
"""

import time
from pathlib import Path
from typing import Any

from benchmarks.common import make_runtime, parser, print_table
from newsloom.artifact import Artifact, shipped
from newsloom.kinds import Kind
from newsloom.models.fusion import Rewriter
from newsloom.training.fusion.evaluation import measure, unguarded
from newsloom.training.fusion.generator import fit
from newsloom.training.run import TrainingRun
from recipes.data import read_rows
from recipes.fusion import training_rows

VARIANTS = {
    "small": {},
    "small, no important words": {"important_words": False},
    "small, no prior": {"prior": False},
}
MEASURES = {"compression": "token_f1", "pyrfus": "rouge2"}


def scores(generator: Artifact, data: Path) -> dict[str, Any]:
    rewriter = Rewriter(generator, shipped(Kind.KEYWORDS, "crf", "en"), make_runtime())
    row = {}
    for name, figure in MEASURES.items():
        rows = [each for each in read_rows(data, f"fusion/{name}") if each["split"] == "test"]
        cases = [(each["sentences"], each["references"]) for each in rows]
        started = time.process_time()
        outputs = [unguarded(sentences, rewriter) for sentences, _ in cases]
        milliseconds = 1000 * (time.process_time() - started) / len(cases)
        row[f"{name}, {figure}"] = measure(outputs, cases, "en")[figure]
        row[f"{name}, ms each"] = round(milliseconds, 1)
    return row


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--layers", type=int, default=2)
    arguments.add_argument("--epochs", type=int, default=1)
    given = arguments.parse_args()
    recipe = {"layers": given.layers, "epochs": given.epochs}
    recipe |= {"batch_size": 16, "learning_rate": 5e-4}
    records = training_rows(given.data, "en")
    released = shipped(Kind.FUSION, "transformer", "en")
    table = [{"generator": "shipped", **scores(released, given.data)}]
    for variant, settings in VARIANTS.items():
        run = TrainingRun(
            Kind.FUSION, "transformer", "en", make_runtime(), settings=recipe | settings
        )
        table.append({"generator": variant, **scores(fit(records, run), given.data)})
    print_table(table)
