"""Rebuilds the judge of facts from model-labelled pairs of real sentences, and invented ones."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from newsloom.kinds import TRAINED_LANGUAGES, Kind
from newsloom.lexical.words import tidy_space
from recipes import developments
from recipes.build import Weight, rebuild
from recipes.data import Row, articles_by_id, read_labels


def real_pairs(data: Path, language: str) -> Iterator[Row]:
    for label in read_labels("pairs"):
        if not label["set"].startswith(f"days/{language}"):
            continue
        articles = articles_by_id(data, label["set"])
        sides = {name: (label[name], articles[label[name]["id"]]) for name in "ab"}
        yield label | {
            "outlets": sorted({article["source"] for _, article in sides.values()}),
            **{
                name: tidy_space(article[span["field"]][span["start"] : span["end"]])
                for name, (span, article) in sides.items()
            },
        }


def records(language: str, data: Path) -> list[Row]:
    return [*real_pairs(data, language), *developments.records()]


if __name__ == "__main__":
    rebuild(*(Weight(Kind.FACTS, each, partial(records, each)) for each in TRAINED_LANGUAGES))
