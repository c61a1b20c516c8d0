"""Rebuilds the English parser from news sentences that spaCy parses.

Needs spacy and its en_core_web_md, which the product itself does not use.
"""

from collections.abc import Iterator
from pathlib import Path

import spacy

from newsloom.domain import Article
from newsloom.kinds import Kind
from newsloom.models.fusion.tokens import tokenize
from newsloom.models.text.draft import article_sentences
from newsloom.models.text.sentences import ends_sentence
from recipes.build import Weight, rebuild
from recipes.data import Row, read_rows

TEACHER = "en_core_web_md"
# How many sentences to take from the start of each article.
ARTICLE_SETS = {
    "headlines/en": 2,
    "summaries/cnn": 12,
    "summaries/duc2003": 30,
    "summaries/multiling": 20,
    "stories/ecbplus": 5,
}
LENGTHS = range(5, 70)


def news_sentences(data: Path) -> Iterator[str]:
    for row in read_rows(data, "fusion/compression"):
        if row["split"] == "train":
            yield from row["sentences"]
    for name, count in ARTICLE_SETS.items():
        rows = [row for row in read_rows(data, name) if row.get("split") != "test"]
        for article in (each for row in rows for each in row.get("documents", [row])):
            opening = Article("", article["text"][: 250 * count])
            yield from (each.text for each in article_sentences(opening, "en")[:count])


def as_one_sentence(teacher, text):
    # Old wire copy writes a dash as an underscore.
    document = teacher.make_doc(text.replace(" _ ", " — "))
    for word in document[1:]:
        word.is_sent_start = False
    return document


def on_our_tokens(text, document):
    """A token of ours may be several of spaCy's, and takes the role of the highest among them."""
    tokens = tokenize(text, "en")
    spans = [document.char_span(each.start, each.end, alignment_mode="expand") for each in tokens]
    owner = {word.i: n for n, span in reversed(list(enumerate(spans))) for word in span}
    words = [span.root for span in spans]
    heads = [owner.get(word.head.i) for word in words]
    if None in heads or sum(head == n for n, head in enumerate(heads)) != 1:
        return None
    return {
        "text": text,
        "heads": heads,
        "roles": [word.dep_ for word in words],
        "tags": [word.tag_ for word in words],
    }


def records(data: Path) -> Iterator[Row]:
    whole = filter(ends_sentence, set(news_sentences(data)))
    texts = sorted(text for text in whole if len(tokenize(text, "en")) in LENGTHS)
    teacher = spacy.load(TEACHER, exclude=["ner", "lemmatizer", "attribute_ruler"])
    documents = teacher.pipe((as_one_sentence(teacher, text) for text in texts), batch_size=64)
    return filter(None, map(on_our_tokens, texts, documents))


if __name__ == "__main__":
    rebuild(Weight(Kind.SYNTAX, "en", records))
