"""Rebuilds the tagger of important words, and the generator."""

import zlib
from functools import partial
from pathlib import Path
from typing import Any

from newsloom.kinds import Kind
from recipes.build import Weight, rebuild
from recipes.data import read_rows

# Chinese articles from this day on are kept for testing.
FIRST_TEST_DAY = "2025-10-01"
_GENERATOR = {"batch_size": 16, "inner": 768}
SETTINGS = {
    "en": [
        (Kind.KEYWORDS, {"epochs": 3}),
        (Kind.FUSION, _GENERATOR | {"epochs": 4, "learning_rate": 3e-4}),
    ],
    "zh": [
        (Kind.KEYWORDS, {"epochs": 2}),
        (Kind.FUSION, _GENERATOR | {"epochs": 1, "learning_rate": 4e-4, "layers": 3}),
    ],
}


def chinese_rows(data: Path, name: str, *, test: bool) -> list[dict[str, Any]]:
    """Headlines are split by date. The summaries span a few months, and are split by id."""

    def is_test(row: dict[str, Any]) -> bool:
        if "references" in row:
            return zlib.crc32(row["id"].encode()) % 2 == 0
        return (row.get("published") or "") >= FIRST_TEST_DAY

    return [row for row in read_rows(data, name) if is_test(row) == test]


def training_rows(data: Path, language: str) -> list[dict[str, Any]]:
    if language == "zh":
        names = ("headlines/zh", "summaries/zh_model_written")
        return [row for name in names for row in chinese_rows(data, name, test=False)]
    compression = [row for row in read_rows(data, "fusion/compression") if row["split"] != "test"]
    return compression + [
        row for row in read_rows(data, "fusion/pyrfus") if row["split"] == "train"
    ]


def weights(language: str) -> list[Weight]:
    """The tagger comes first, since the generator learns from its tags."""
    records = partial(training_rows, language=language)
    return [Weight(kind, language, records, settings=each) for kind, each in SETTINGS[language]]


if __name__ == "__main__":
    rebuild(*weights("en"), *weights("zh"))
