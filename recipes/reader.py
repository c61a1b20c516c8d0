"""Rebuilds the reader from model-labelled steps of summaries of real stories."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from newsloom.kinds import TRAINED_LANGUAGES, Kind
from recipes.build import Weight, rebuild
from recipes.data import Row, articles_by_id, read_labels


def records(language: str, data: Path) -> Iterator[Row]:
    for story in read_labels("steps"):
        if story["set"].startswith(f"days/{language}"):
            articles = articles_by_id(data, story["set"])
            yield story | {"documents": [articles[each] for each in story["ids"]]}


if __name__ == "__main__":
    rebuild(*(Weight(Kind.READER, each, partial(records, each)) for each in TRAINED_LANGUAGES))
