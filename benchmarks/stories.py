"""B-cubed scores of grouping, on labelled stories that the judge was not trained on."""

from benchmarks.common import make_pipeline, parser, print_table
from newsloom.kinds import TRAINED_LANGUAGES
from newsloom.models.grouping.archive import group_articles
from newsloom.training.grouping.evaluation import b_cubed, evaluate
from recipes.data import LABELS, read_rows
from recipes.grouping import BURST_SET, CROWDED_SET, PAIRED_SET, halves
from recipes.scenes import read_scenes

SETS = ("days/en_labelled", "days/zh_labelled", BURST_SET, CROWDED_SET, PAIRED_SET, "stories/tac")


def look_alikes(language, judges):
    """Each written scene is grouped by itself."""
    scores = [
        b_cubed(scene, group_articles([article for event in scene for article in event], judges))
        for scene in read_scenes(LABELS / f"lookalikes-unseen-{language}.txt")
    ]
    return {
        "look-alikes": language,
        "scenes": len(scores),
        "wholly right": sum(each["f1"] == 100 for each in scores),
        "with a wrong merge": sum(each["precision"] < 100 for each in scores),
    }


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--sets", nargs="+", default=SETS)
    options = arguments.parse_args()
    pipeline, table = make_pipeline(), []
    for name in options.sets:
        records = read_rows(options.data, name)
        if name == PAIRED_SET:
            records = [each for each in records if each["split"] == "test"]
        elif name in (BURST_SET, CROWDED_SET):
            records = [
                each for story in halves(options.data, name)[1] for each in story["documents"]
            ]
        ours, *others = evaluate(records, pipeline)
        table.append(
            {"set": name, "articles": len(records)}
            | {measure: ours[measure] for measure in ("precision", "recall", "f1")}
            | {row["system"]: row["f1"] for row in others}
        )
    print_table(table)
    print_table(look_alikes(each, pipeline.event_judges()) for each in TRAINED_LANGUAGES)


if __name__ == "__main__":
    main()
