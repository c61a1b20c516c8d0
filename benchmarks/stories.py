"""B-cubed scores and cost of grouping, on every labelled set."""

import json
import time
from pathlib import Path

from benchmarks.common import make_runtime, parser, print_table, read_rows

CHINESE_DAY = "one day of headlines/zh"
SETS = (
    "stories/tac",
    "stories/ecbplus:test",
    "summaries/multinews",
    "pages/gold",
    "stories/allsides",
    CHINESE_DAY,
)


def read_labelled(data, name):
    """Article rows with a `story` label, which is None for a one-off."""
    if name == CHINESE_DAY:
        labels = json.loads(Path(__file__).with_name("stories_zh.json").read_text())
        stories = {
            f"{labels['source']}:{each}": ids[0] for ids in labels["stories"] for each in ids
        }
        return [
            {**row, "story": stories.get(row["id"])}
            for row in read_rows(data, "headlines/zh")
            if (row.get("published") or "").startswith(labels["day"])
        ]
    name, _, split = name.partition(":")
    return [
        {"story": row.get("id"), **article}
        for row in read_rows(data, name)
        if not split or row["split"] == split
        for article in row.get("documents", [row])
    ]


def main():
    from newsloom.models.stories import group_articles
    from newsloom.models.stories.evaluation import evaluate, labelled_articles

    arguments = parser(__doc__)
    arguments.add_argument("--sets", nargs="+", default=SETS)
    options = arguments.parse_args()
    runtime, table = make_runtime(), []
    for name in options.sets:
        records = read_labelled(options.data, name)
        ours, *baselines = evaluate(records, runtime)
        sample = labelled_articles(records[:300])[0]
        started = time.process_time()
        group_articles(sample, runtime)
        seconds = time.process_time() - started
        table.append(
            {"set": name, "articles": len(records)}
            | {measure: ours[measure] for measure in ("precision", "recall", "f1")}
            | {row["system"]: row["f1"] for row in baselines}
            | {"CPU ms an article": round(1000 * seconds / len(sample), 1)}
        )
    print_table(table)


if __name__ == "__main__":
    main()
