"""Fusion's scores on test pairs, and the precision of its judge of cuts on outlets held out."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.common import make_pipeline, make_runtime, parser, print_table
from newsloom.kinds import TRAINED_LANGUAGES, Kind
from newsloom.models.fusion import CutJudge
from newsloom.training.fusion import cuts as trainer
from newsloom.training.fusion.evaluation import evaluate
from newsloom.training.fusion.shared import syntax_for
from newsloom.training.run import TrainingRun
from recipes.cuts import records
from recipes.data import read_rows
from recipes.fusion import chinese_rows

Row = dict[str, Any]
CHINESE_ARTICLES = 600
FOLDS = 5


def pairs(data: Path) -> Iterator[Row]:
    """What `newsloom evaluate fusion` prints for each test set."""
    sets = {
        name: [row for row in read_rows(data, f"fusion/{name}") if row["split"] == "test"]
        for name in ("compression", "pyrfus")
    }
    for name in ("headlines/zh", "summaries/zh_model_written"):
        sets[name] = chinese_rows(data, name, test=True)[:CHINESE_ARTICLES]
    pipeline = make_pipeline()
    for name, rows in sets.items():
        yield from ({"set": name, **row} for row in evaluate(rows, pipeline))


def cuts(data: Path) -> Iterator[Row]:
    """Each outlet's labelled cuts, judged by a model that learned from other outlets alone."""
    for language in TRAINED_LANGUAGES:
        labelled = list(records(language, data))
        outlets = Counter(record["outlet"] for record in labelled).most_common()
        fold_of = {outlet: rank % FOLDS for rank, (outlet, _) in enumerate(outlets)}
        run = TrainingRun(Kind.CUTS, "linear", language, make_runtime())
        counts: dict[str, Counter[str]] = {name: Counter() for name in ("rules", "intact", "sound")}
        for fold in range(FOLDS):
            lessons = [each for each in labelled if fold_of[each["outlet"]] != fold]
            judge = CutJudge(trainer.fit(lessons, run), syntax_for(run), run.runtime)
            for record in (each for each in labelled if fold_of[each["outlet"]] == fold):
                labels = {text: name for name in trainer.TARGETS for text in record.get(name, ())}
                for cut in judge.cuts(record["text"]):
                    if label := labels.get(record["text"][cut.start : cut.end]):
                        counts["rules"][label] += 1
                        counts["intact"][label] += cut.is_intact
                        counts["sound"][label] += cut.is_sound
        for name, found in counts.items():
            shares = {f"% {label}": 100 * found[label] / found.total() for label in trainer.TARGETS}
            yield {"language": language, "passed by": name, "cuts": found.total(), **shares}


if __name__ == "__main__":
    tables = {each.__name__: each for each in (pairs, cuts)}
    arguments = parser(__doc__)
    arguments.add_argument("--only", choices=tables, nargs="+")
    given = arguments.parse_args()
    for name in given.only or tables:
        print_table(tables[name](given.data))
