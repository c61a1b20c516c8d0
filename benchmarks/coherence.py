"""The shipped coherence weights: against faults, shuffles and ratings, and their speed."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.common import make_pipeline, parser, print_table
from newsloom.domain import Draft
from newsloom.kinds import METHODS, TRAINED_LANGUAGES, Kind
from newsloom.models.pipeline import Pipeline
from newsloom.training.coherence.evaluation import evaluate
from newsloom.training.coherence.records import OPENING_SENTENCES, passage_in
from recipes.coherence import documents, labelled_summaries
from recipes.data import Row, read_rows

MOST_ARTICLES = 150


def unseen_outlets(data: Path) -> dict[str, list[Row]]:
    xinhua = [row for row in documents(data, "summaries/duc2006") if row["id"].startswith("XIE")]
    sohu = [row for row in read_rows(data, "headlines/zh") if row["id"].startswith("sohu")]
    return {"Xinhua": xinhua, "Sohu": sohu}


def openings(rows: list[Row]) -> list[Row]:
    found = (passage_in({"text": row["text"]}).sentences for row in rows[:400])
    return [{"sentences": each} for each in found if len(each) == OPENING_SENTENCES][:MOST_ARTICLES]


def agreement(data: Path, pipeline: Pipeline) -> Iterator[Row]:
    sets = {}
    for language in TRAINED_LANGUAGES:
        summaries = list(labelled_summaries(data, language, "dev"))
        sets[f"Summaries ({language}), with sources"] = summaries
        sets[f"Summaries ({language}), text alone"] = [row | {"sources": []} for row in summaries]
    sets |= {f"{name}, shuffles": openings(rows) for name, rows in unseen_outlets(data).items()}
    sets["SummEval"] = read_rows(data, "coherence/summeval")
    sets["DUC 2003 pairs"] = read_rows(data, "coherence/duc2003_pairs")
    for name, records in sets.items():
        methods = METHODS[Kind.COHERENCE] if "shuffles" in name else (None,)
        rows = [row for method in methods for row in evaluate(records, pipeline, method)]
        yield {"set": name, "cases": rows[0]["cases"]} | {r["scorer"]: r["value"] for r in rows}


def speed(data: Path, pipeline: Pipeline) -> Iterator[Row]:
    """A worker that runs only this stage must first analyse the articles that are cited."""
    for language in TRAINED_LANGUAGES:
        ranker, seconds = pipeline.ranker(language), []
        for passage in map(passage_in, labelled_summaries(data, language, "dev")):
            times = [time.process_time()]
            for _ in range(2):
                ranker.cohere(Draft(language, passage.cited, selected=True), passage.articles)
                times.append(time.process_time())
            seconds.append(np.diff(times))
        first, again = 1000 * np.median(seconds, axis=0)
        yield {"language": language, "ms for a summary": first, "once it is analysed": again}


def main() -> None:
    data = parser(__doc__).parse_args().data
    pipeline = make_pipeline()
    print_table(speed(data, pipeline))
    print_table(agreement(data, pipeline))


if __name__ == "__main__":
    main()
