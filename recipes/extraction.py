"""Rebuild the salience model from people's summaries, model-written ones and headlines."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

from newsloom.kinds import Kind
from recipes.build import Weight, rebuild
from recipes.data import Row, read_rows

_ALIKE_HEADLINES = 0.3
# Headlines teach less than summaries do, and this share of them is enough to count common words.
_EVERY = 5


def is_reserved(row: Row) -> bool:
    """Three rows in ten of a large set are kept for reporting, and never trained or tuned on."""
    return crc32(row["id"].encode()) % 10 < 3


def with_all_references(row: Row) -> Row:
    return row | {"references": row["references"] + row.get("long_references", [])}


def english(data: Path) -> Iterator[Row]:
    for name in ("duc2003", "duc2006", "multiling"):
        yield from read_rows(data, f"summaries/{name}")
    yield from (row for row in read_rows(data, "summaries/cnn") if not is_reserved(row))
    yield from read_rows(data, "headlines/en")[::_EVERY]


def chinese(data: Path) -> Iterator[Row]:
    rows = read_rows(data, "summaries/zh_model_written")
    yield from (with_all_references(row) for row in rows if not is_reserved(row))
    reserved = {row["documents"][0].get("title") for row in rows if is_reserved(row)}
    articles = [row for row in read_rows(data, "headlines/zh") if row["title"] not in reserved]
    for number, story in enumerate(_same_day_stories(articles)):
        if number % _EVERY == 0 or len(story.get("documents", ())) > 1:
            yield story


def _same_day_stories(articles: list[Row]) -> Iterator[Row]:
    """No Chinese set has stories of several articles, so one day's like headlines are joined."""
    days: dict[str, list[tuple[set[str], list[Row]]]] = defaultdict(list)
    for article in articles:
        title = article["title"]
        pairs = {title[n : n + 2] for n in range(len(title) - 1)}
        if not article.get("published"):
            yield article
            continue
        for known, story in days[article["published"]]:
            if len(known & pairs) > _ALIKE_HEADLINES * len(known | pairs):
                story.append(article)
                break
        else:
            days[article["published"]].append((pairs, [article]))
    for stories in days.values():
        yield from ({"id": story[0]["id"], "documents": story} for _, story in stories)


WEIGHTS = (Weight(Kind.EXTRACTION, "en", english), Weight(Kind.EXTRACTION, "zh", chinese))

if __name__ == "__main__":
    rebuild(*WEIGHTS)
