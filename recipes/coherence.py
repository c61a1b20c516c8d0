"""Rebuild the coherence models from articles and from model-labelled summaries."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path

from newsloom.kinds import Kind
from newsloom.lexical.scripts import Script, to_script
from newsloom.lexical.words import content_stems, tidy_space
from newsloom.training.coherence.records import passage_in
from recipes.build import Weight, rebuild
from recipes.data import Row, articles_by_id, read_labels, read_rows

# The last articles of summaries/cnn are the source of the rated summaries.
_RESERVED_CNN = 60
_OPENING_CHARS = {"en": 200, "zh": 80}
_GRID_TEXTS = 800


def labelled_summaries(data: Path, language: str, split: str = "train") -> Iterator[Row]:
    """What Newsloom's own versions wrote of real stories, with the sentences that need editing."""
    for row in read_labels("summaries"):
        if (row["language"], row["split"]) != (language, split):
            continue
        documents = [articles_by_id(data, name)[each] for name, each in row["documents"]]
        yield {
            "id": f"{row['story']}:{row['system']}",
            "documents": documents,
            "sentences": [_wording(each, documents) for each in row["sentences"]],
            "sources": [each["sources"] for each in row["sentences"]],
            "faults": [each["faults"] for each in row["sentences"]],
        }


def with_composed(summaries: list[Row]) -> list[Row]:
    """Selection seldom loses the lead or strays to another story, so some clean copies do."""
    clean = [row for row in summaries if len(row["faults"]) > 2 and not any(row["faults"])]
    others = random.Random(0).sample(clean, len(clean))
    composed = []
    for number, (row, other) in enumerate(zip(clean, others, strict=True)):
        lines = list(zip(row["sentences"], row["sources"], row["faults"], strict=True))
        if number % 2:
            lines[:2] = [(*lines[1][:2], ["opening"])]
        elif other["documents"] != row["documents"]:
            source = other["sources"][-1][0] | {"document": len(row["documents"])}
            article = other["documents"][other["sources"][-1][0]["document"]]
            lines.insert(1 + number % 3, (other["sentences"][-1], [source], ["filler"]))
            row = row | {"documents": [*row["documents"], article]}
        fields = map(list, zip(*lines, strict=True))
        composed.append(row | dict(zip(("sentences", "sources", "faults"), fields, strict=True)))
    return summaries + composed


def _wording(sentence: Row, documents: list[Row]) -> str:
    """A piece is a span of an article, or the few characters that a stage put between two."""
    text = "".join(
        piece
        if isinstance(piece, str)
        else documents[piece["document"]][piece.get("field", "text")][piece["start"] : piece["end"]]
        for piece in sentence.get("pieces", sentence["sources"][:1])
    )
    return tidy_space(to_script(text, Script(sentence["script"])) if "script" in sentence else text)


def rated_summaries(data: Path) -> Iterator[Row]:
    """Faulty summaries of CNN articles in lower case, each with a rating from 1 to 5."""
    texts = {row["id"]: row["text"] for row in documents(data, "summaries/cnn")}
    for row in read_labels("coherence_ratings"):
        joined = [" ".join(texts[row["id"]][a:b].strip() for a, b in s) for s in row["spans"]]
        ended = [each if each[-1] in '.?!"' else f"{each}." for each in joined]
        yield row | {"sentences": [each.lower() for each in ended]}


def rated_pairs(data: Path) -> Iterator[Row]:
    by_article = defaultdict(list)
    for row in rated_summaries(data):
        by_article[row["id"]].append(row)
    for rows in by_article.values():
        for worse, better in combinations(sorted(rows, key=lambda row: row["coherence"]), 2):
            if better["coherence"] - worse["coherence"] > 1:
                yield {"better": better["sentences"], "worse": worse["sentences"]}


def documents(data: Path, name: str) -> list[Row]:
    return [document for story in read_rows(data, name) for document in story["documents"]]


def openings(rows: list[Row], language: str, count: int) -> list[Row]:
    """Scraping lost the first paragraph of some articles, and those would teach false openings."""

    def opens_with_its_news(row: Row) -> bool:
        opening = content_stems(row["text"][: _OPENING_CHARS[language]], language)
        return len(set(opening) & set(content_stems(row["title"], language))) >= 2

    sample = random.Random(0).sample(rows, min(2 * count, len(rows)))
    return [{"text": row["text"]} for row in sample if opens_with_its_news(row)][:count]


def english_articles(data: Path) -> list[Row]:
    cnn = [{"text": row["text"]} for row in documents(data, "summaries/cnn")[:-_RESERVED_CNN]]
    return openings(read_rows(data, "headlines/en"), "en", 1_700) + cnn


def chinese_articles(data: Path) -> list[Row]:
    """Sohu is left out, to be tested on."""
    rows = read_rows(data, "headlines/zh")
    chosen = [{"text": row["text"]} for row in documents(data, "summaries/zh_model_written")[:700]]
    for outlet, count in (("chinanews", 3_000), ("xwlb", 700), ("finna", 300)):
        chosen += openings([row for row in rows if row["id"].startswith(outlet)], "zh", count)
    return chosen


def english(data: Path) -> list[Row]:
    """One article in five is tokenised in lower case, as the output of other systems often is."""
    articles = english_articles(data)
    articles[::5] = [
        {"sentences": [re.sub(r"(?<=\S)([,.])(?= |$)", r" \1", each.lower()) for each in sentences]}
        for sentences in (passage_in(row).sentences for row in articles[::5])
    ]
    return [*articles, *rated_pairs(data), *with_composed(list(labelled_summaries(data, "en")))]


def chinese(data: Path) -> list[Row]:
    return [*chinese_articles(data), *with_composed(list(labelled_summaries(data, "zh")))]


def for_the_grid(data: Path, language: str) -> list[Row]:
    articles = english_articles(data) if language == "en" else chinese_articles(data)
    return random.Random(0).sample(articles, _GRID_TEXTS)


WEIGHTS = (
    Weight(Kind.COHERENCE, "en", english),
    Weight(Kind.COHERENCE, "zh", chinese),
    Weight(Kind.COHERENCE, "en", partial(for_the_grid, language="en"), "grid"),
    Weight(Kind.COHERENCE, "zh", partial(for_the_grid, language="zh"), "grid"),
)

if __name__ == "__main__":
    rebuild(*WEIGHTS)
