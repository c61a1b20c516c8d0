"""Rebuilds the judge of cuts from model-labelled cuts of real sentences."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from newsloom.kinds import TRAINED_LANGUAGES, Kind
from newsloom.lexical.words import tidy_space
from recipes.build import Weight, rebuild
from recipes.data import Row, articles_by_id, read_labels


def records(language: str, data: Path) -> Iterator[Row]:
    """A label gives a sentence's offsets in its article, and each cut's in the tidied sentence."""
    for label in read_labels("cuts"):
        if label["set"].startswith(f"days/{language}"):
            article = articles_by_id(data, label["set"])[label["id"]]
            text = tidy_space(article["text"][label["start"] : label["end"]])
            record = {"text": text, "outlet": article["source"]}
            for cut in label["cuts"]:
                record.setdefault(cut["label"], []).append(text[cut["start"] : cut["end"]])
            yield record


if __name__ == "__main__":
    rebuild(*(Weight(Kind.CUTS, each, partial(records, each)) for each in TRAINED_LANGUAGES))
