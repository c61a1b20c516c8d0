"""Rebuild the grouping judge and its lexicons from model-labelled days of news."""

import argparse
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from newsloom.artifact import SHIPPED, Artifact
from newsloom.domain import Record
from newsloom.kinds import Kind, choose_method
from newsloom.models.grouping.judge import EventJudge
from newsloom.models.grouping.pool import GENRES
from newsloom.models.text.lexicon import count_lexicon
from newsloom.training.gate import TRAINED_ON, fingerprint
from newsloom.training.grouping.fitting import fit_judges, untrained
from newsloom.training.grouping.stories import Day, as_stories, read_days
from newsloom.training.run import TrainingRun
from recipes.build import make_runtime
from recipes.data import articles_by_id, read_labels, read_rows
from recipes.deeds import fit_deed_axes
from recipes.scenes import training_scenes

# Older than the labelled days, so that the judge learns on names that its lexicon has not seen.
LEXICON_SETS = {"en": ("headlines/en", "summaries/cnn"), "zh": ("headlines/zh",)}
# Topics that run for weeks.
TOPIC_SET = "summaries/multiling"
BURST_SET = "stories/groundnews"
# Pairs of events that look alike.
PAIRED_SET = "stories/ecbplus"
# Small stories on few subjects. Like the bursts it has no one-offs, but it must not be merged.
CROWDED_SET = "stories/allsides"
EPOCHS = 10


def labelled_stories(data: Path, language: str) -> list[Record]:
    stories = defaultdict(list)
    for label in read_labels("stories"):
        if label["day"].startswith(language):
            article = articles_by_id(data, label["set"])[label["id"]]
            document = article | {genre: label[genre] for genre in GENRES}
            stories[label["day"], label["story"] or label["id"]].append(document)
    return [{"day": day, "documents": documents} for (day, _), documents in stories.items()]


def with_scenes(days: Sequence[Day], chance: random.Random) -> list[Day]:
    scenes = training_scenes(days[0].language, chance)
    return [replace(day, scenes=scenes[number :: len(days)]) for number, day in enumerate(days)]


def halves(data: Path, name: str) -> tuple[list[Record], list[Record]]:
    """Every other story by size: the first half is for training, and the second for reporting."""
    stories = sorted(as_stories(read_rows(data, name)), key=lambda s: -len(s["documents"]))
    return stories[::2], stories[1::2]


def public_stories(data: Path) -> list[Record]:
    """What single days cannot teach: follow-ups weeks later, and events that differ in little."""
    paired = as_stories(row for row in read_rows(data, PAIRED_SET) if row["split"] == "train")
    topics = list(read_rows(data, TOPIC_SET))
    # They are few, so each counts several times.
    return [*paired, *({**row, "day": f"topics {turn}"} for turn in range(6) for row in topics)]


def large_stories(data: Path, labelled: Sequence[Record]) -> list[Record]:
    """Each set by itself, then the bursts amid a labelled day's one-offs, and without dates.

    The crowded set has no dates, and would alone teach that no undated burst is one event.
    """
    bursts, _ = halves(data, BURST_SET)
    crowded = [{**story, "day": "crowded"} for story in halves(data, CROWDED_SET)[0]]
    day = [story for story in labelled if story["day"] == labelled[-1]["day"]]
    mixed = [{**story, "day": "mixed"} for story in (*bursts, *day)]
    undated = [
        {"day": "undated", "documents": [each | {"published": None} for each in story["documents"]]}
        for story in bursts
    ]
    return [*crowded, *bursts, *mixed, *undated]


def texts(data: Path, name: str) -> list[str]:
    rows = [row for row in read_rows(data, name) if row.get("split") != "test"]
    return [article["text"] for row in rows for article in row.get("documents", [row])]


def build(data: Path, without: Sequence[str] = ()) -> list[Artifact]:
    """Both languages are fitted together, since Chinese alone has too few labelled days."""
    run = TrainingRun(Kind.GROUPING, choose_method(Kind.GROUPING, None), "en", make_runtime())
    known, records, days, chance = {}, {}, [], random.Random(run.seed)
    for language, names in LEXICON_SETS.items():
        lexicon = count_lexicon([texts(data, name) for name in names], language)
        reader = EventJudge(untrained(language, lexicon, run), language, run.runtime)
        axes = {"deed.axes": fit_deed_axes(language, reader, chance)}
        known[language] = untrained(language, lexicon | axes, run)
        records[language] = [s for s in labelled_stories(data, language) if s["day"] not in without]
        days += with_scenes(read_days(records[language], language), chance)
    days += read_days(public_stories(data), "en")
    bursts = read_days(large_stories(data, records["en"]), "en")
    artifacts = []
    for language, fitted in fit_judges(days, known, EPOCHS, run, bursts).items():
        seen = sorted({fingerprint(each, Kind.GROUPING) for each in records[language]})
        sets = {"labels/stories", BURST_SET, CROWDED_SET, PAIRED_SET, TOPIC_SET}
        sets |= {f"labels/{name}-{each}" for name in ("lookalikes", "deeds") for each in known}
        sets |= {*LEXICON_SETS[language], *(label["set"] for label in read_labels("stories"))}
        artifact = Artifact(fitted.card, fitted.arrays | {TRAINED_ON: np.array(seen, np.uint32)})
        facts = {"records": len(seen), "sets": sorted(sets)}
        artifacts.append(artifact.with_card(settings={"epochs": EPOCHS}, data=facts))
    return artifacts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the sets that manifest.toml lists")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="where to write the files")
    parser.add_argument("--without", nargs="*", default=(), metavar="DAY", help="days to hold out")
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    for artifact in build(given.data, given.without):
        path = given.out / f"{artifact.card.slot}.safetensors"
        path.write_bytes(artifact.to_bytes())
        print(f"{path}: {artifact.card.data}")


if __name__ == "__main__":
    main()
