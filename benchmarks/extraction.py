"""Summary quality: DUC 2004 beside the published outputs, and unseen rows beside lead and sumy."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import peers
from benchmarks.common import make_pipeline, parser, print_table, read_rows
from benchmarks.data.extraction import is_reserved
from newsloom.domain import Options, Record, Summary
from newsloom.models.extraction.baselines import lead_ranking
from newsloom.models.extraction.records import read_record
from newsloom.models.pipeline import Pipeline
from newsloom.models.text.draft import first_draft
from newsloom.models.text.rouge import confidence_interval, rouge

Row = dict[str, Any]
EXTRACT, CHAIN = "extract", "extract,fuse,cohere"
# Each ceiling is near the length of the set's references.
UNSEEN = {
    "cnn": {"words": 60},
    "multinews": {"words": 200},
    "zh_model_written": {"chars": 150},
    "zh_lcsts": {"chars": 40},
}
_MEASURES = ("rouge1", "rouge2")


def ours(data: Path, pipeline: Pipeline) -> Iterator[Row]:
    """DUC 2004: extraction alone, the whole chain, and the lead baseline."""
    stories = read_rows(data, "summaries/duc2004")
    for method, stages in (("coverage", EXTRACT), ("coverage", CHAIN), ("lead", EXTRACT)):
        texts = [_summarize(pipeline, each, method=method, stages=stages).text for each in stories]
        yield duc_row(f"{method}: {stages}", texts, stories)


def published(data: Path, pipeline: Pipeline) -> Iterator[Row]:
    """DUC 2004: other systems' own outputs, under the same scorer."""
    stories = read_rows(data, "summaries/duc2004")
    outputs: dict[str, dict[str, str]] = defaultdict(dict)
    for row in read_rows(data, "summaries/duc2004_systems"):
        outputs[row["system"]][row["id"]] = row["summary"]
    rows = [
        duc_row(system, [texts[each["id"]] for each in stories], stories)
        for system, texts in outputs.items()
    ]
    yield from sorted(rows, key=lambda row: -row["ROUGE-1"])


def unseen(data: Path, pipeline: Pipeline) -> Iterator[Row]:
    """ROUGE F1 on rows kept from training and tuning. Each baseline is cut to our length."""
    for name, ceiling in UNSEEN.items():
        scores: dict[str, list[list[float]]] = defaultdict(list)
        for story in filter(is_reserved, read_rows(data, f"summaries/{name}")):
            summary = _summarize(pipeline, story, stages=EXTRACT, **ceiling)
            for system, text in {"coverage": summary.text, **_baselines(story, summary)}.items():
                scored = rouge(text, story["references"], summary.language, _MEASURES)
                scores[system].append([100 * each.f1 for each in scored.values()])
        for system, values in scores.items():
            row = {"set": name, "rows": len(values), "system": system}
            gains = np.subtract(scores["coverage"], values)
            for number, measure in enumerate(("ROUGE-1", "ROUGE-2")):
                row[measure] = round(float(np.mean(values, axis=0)[number]), 1)
                if system != "coverage":
                    low, high = confidence_interval(gains[:, number])
                    row[f"{measure} gain"] = f"{low:.1f} to {high:.1f}"
            yield row


def duc_row(system: str, texts: list[str], stories: list[Row]) -> Row:
    scores = peers.duc_rouge(texts, [each["references"] for each in stories])
    words = np.mean([min(100, len(text.split())) for text in texts])
    return {"system": system, **scores, "words": round(float(words), 1)}


def _summarize(pipeline: Pipeline, story: Record, **options: Any) -> Summary:
    return pipeline.summarize(story["id"], read_record(story).articles, Options(**options))


def _baselines(story: Record, summary: Summary) -> dict[str, str]:
    language = summary.language if summary.language == "zh" else "en"
    length = len(summary.text if language == "zh" else summary.text.split())
    sentences = first_draft(read_record(story).articles).sentences
    texts = {
        "lead": "\n".join(sentences[n].text for n in lead_ranking(sentences)),
        "sumy LexRank": peers.sumy_lexrank(story, length, language),
        "sumy TextRank": peers.sumy_textrank(story, length, language),
    }
    if language == "zh":
        return {system: text.replace("\n", "")[:length] for system, text in texts.items()}
    return {system: " ".join(text.split()[:length]) for system, text in texts.items()}


def main() -> None:
    tables = {table.__name__: table for table in (ours, published, unseen)}
    arguments = parser(__doc__)
    arguments.add_argument("--only", choices=tables)
    given, pipeline = arguments.parse_args(), make_pipeline()
    for name in [given.only] if given.only else tables:
        print_table(tables[name](given.data, pipeline))


if __name__ == "__main__":
    main()
