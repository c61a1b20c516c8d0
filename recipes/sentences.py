"""Rebuilds the sentence judges from labelled real articles, and pages composed from them."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cache, partial
from pathlib import Path

from newsloom.kinds import TRAINED_LANGUAGES, Kind
from newsloom.models.text.sentences import ends_sentence, split_sentences
from recipes.build import Weight, rebuild
from recipes.data import Row, read_labels, read_rows
from recipes.furniture import Composer, lone_line

# The first to label a sentence wins. Only `sentences` gives needs and worth. `doubts` are those
# that earlier judges were least sure of, read one by one. Nobody read the `presumed`: they are
# openings that an earlier judge and a set of rules both took for reports, with the same trim.
_LABELS = ("sentences-doubts", "sentences", "sentences-presumed")
# About a tenth of the records. With fewer, a plain short sentence is suspected of being broken.
_SHORT_ARTICLES = {"en": 3_600, "zh": 1_200}
_PLAIN_SETS = {"en": ("headlines/en",), "zh": ()}
# Their headlines are in sentence case, as subheadings are.
_TITLED_SETS = {"en": ("days/en_world_feeds", "days/en_full_text"), "zh": ()}
_PLAIN_PARAGRAPHS = 8
# A bullet, a label or a dateline. Where such a sentence starts is left unlabelled.
_MAY_NEED_TRIM = re.compile(
    r"""[^\w"“‘']|[A-Z]{4}|\A(?:\S+ ){1,3}\(|(?:\S+ ){0,5}\S*(?:[—–―:|]|--|(?<= )-)"""
)
# Captions and headings seldom have these.
_PROSE = re.compile(r"\b(?:said|says|was|were|has|have|had|will|would|not|that|but)\b")
_ABOUT_THE_PAGE = re.compile(r"(?i)\bthis (?:story|article|post)|\bphoto|http|www\.|click|sign up")


def labelled_articles(language: str, data: Path, files: Iterable[str] = _LABELS) -> list[Row]:
    labels: dict[tuple[str, str], dict[int, Row]] = defaultdict(dict)
    for name in files:
        for label in read_labels(name):
            if ("/zh" in label["set"]) == (language == "zh"):
                labels[label["set"], label["id"]].setdefault(label["start"], label)
    records = []
    for (name, key), by_start in labels.items():
        article = _articles(data, name)[key]
        records.append(
            {
                "set": name,
                "outlet": article.get("source"),
                "title": article.get("title") or "",
                "text": article["text"],
                "labels": [by_start[start] for start in sorted(by_start)],
            }
        )
    return records


def labelled_headlines(language: str, data: Path) -> list[Row]:
    """A headline is judged as if it were all that its article says."""
    records = []
    for label in read_labels("sentences-headlines"):
        if ("/zh" in label["set"]) == (language == "zh"):
            article = _articles(data, label["set"])[label["id"]]
            text = article["title"][: label["end"]]
            records.append(
                {"outlet": article["source"], "title": "", "text": text, "labels": [label]}
            )
    return records


def plain_articles(language: str, data: Path) -> list[Row]:
    """Articles of a set with little furniture, whose prose is taken for reports unread.

    A judge needs far more sentences than are labelled to learn how one starts.
    """
    found = []
    for name in _PLAIN_SETS[language]:
        for article in _articles(data, name).values():
            paragraphs = article["text"].split("\n\n")[:_PLAIN_PARAGRAPHS]
            prose = [each for each in paragraphs if ends_sentence(each) and _PROSE.search(each)]
            text = "\n\n".join(prose)
            if len(prose) > 2 and prose[0] == paragraphs[0] and not _ABOUT_THE_PAGE.search(text):
                labels = [
                    {"start": start, "end": end, "kind": "report"}
                    | {"trim": None if _MAY_NEED_TRIM.match(text, start, end) else 0}
                    for start, end in split_sentences(text, language)
                ]
                found.append({"title": article["title"], "text": text, "labels": labels})
    return found


def records(language: str, data: Path, without: Container[str] = ()) -> list[Row]:
    """All that a judge learns from, less what the outlets in `without` wrote."""
    articles, headlines = (
        [each for each in read(language, data) if each["outlet"] not in without]
        for read in (labelled_articles, labelled_headlines)
    )
    plain = plain_articles(language, data)
    titled = (row for name in _TITLED_SETS[language] for row in _articles(data, name).values())
    titles = [row["title"] for row in (*titled, *plain) if row.get("source") not in without]
    composer = Composer(language, articles, titles)
    hosts = [each for each in articles if each["labels"][0]["start"] < 300]
    short = [composer.short_article() for _ in range(_SHORT_ARTICLES[language])]
    reworded = [each for each in map(composer.with_references, articles) if each["labels"]]
    composed = map(composer.compose, [*hosts, *hosts, *plain[::3], *short])
    if language == "en":
        damaged = [composer.run_together(each) for each in (*plain, *hosts)]
    else:
        damaged = list(filter(None, map(composer.cut_short, hosts[::4])))
    bare = [each for each in headlines if each["labels"][0].get("trim") == 0]
    headlines += [composer.with_section(each) for each in bare * 3 if each["text"][:9].isalpha()]
    # Headlines serve as subheadings above, so the judge must also see them alone, as news.
    headlines += [lone_line(each) for each in titles[::5] if each]
    return [*articles, *headlines, *composed, *damaged, *reworded, *short]


@cache
def _articles(data: Path, name: str) -> dict[str, Row]:
    return {
        each["id"]: each for row in read_rows(data, name) for each in row.get("documents", [row])
    }


if __name__ == "__main__":
    rebuild(*(Weight(Kind.SENTENCES, each, partial(records, each)) for each in TRAINED_LANGUAGES))
