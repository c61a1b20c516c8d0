"""A summary as JSON, plain text or Markdown."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pydantic_core import to_json as _to_json

from newsloom.domain import Sentence, Summary

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$]|^[#+=-]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


def to_json(value: Any) -> str:
    """One line, also for readers that break lines at Unicode's separators."""
    line = _to_json(value, inf_nan_mode="null").decode()
    return re.sub("[\x7f-\x9f\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line)


def markdown_text(text: str) -> str:
    """Text that no renderer takes for markup."""
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def citation_numbers(sentences: Iterable[Sentence]) -> dict[str, int]:
    """Each cited article's number, from 1 in the order of first citation."""
    cited = dict.fromkeys(span.document for sentence in sentences for span in sentence.sources)
    return {document: number for number, document in enumerate(cited, 1)}


def cited_sentences(summary: Summary) -> list[tuple[str, list[int]]]:
    """To be shown under the title, so without an opening that only quotes it."""
    numbers, sentences = citation_numbers(summary.sentences), summary.sentences
    if _opens_with_headline(summary) and _is_cited_again(sentences):
        sentences = sentences[1:]
    return [
        (sentence.text, sorted({numbers[span.document] for span in sentence.sources}))
        for sentence in sentences
    ]


def summary_as_text(summary: Summary) -> str:
    sentences, sources = _with_citations(summary, lambda text: " ".join(text.split()))
    is_printed = _opens_with_headline(summary) and not _is_cited_again(summary.sentences)
    heading = [summary.title] if _has_headline(summary) and not is_printed else []
    return "\n".join([*heading, *sentences, *(f"  {source}" for source in sources)]) + "\n"


def summary_as_markdown(summary: Summary) -> str:
    sentences, sources = _with_citations(summary, markdown_text)
    heading = markdown_text(summary.title if _has_headline(summary) else summary.id)
    listed = "\n".join(f"- {source}" for source in sources)
    return f"## {heading}\n\n{' '.join(sentences)}\n\n{listed}\n"


def _has_headline(summary: Summary) -> bool:
    """Without one, the title is a sentence of the summary, which need not be shown twice."""
    is_sentence = summary.title in (each.text for each in summary.sentences)
    return bool(summary.title) and (_opens_with_headline(summary) or not is_sentence)


def _opens_with_headline(summary: Summary) -> bool:
    return any(
        first.sources[0].field == "title" and summary.title in (first.text, first.text[:-1])
        for first in summary.sentences[:1]
    )


def _is_cited_again(sentences: Sequence[Sentence]) -> bool:
    """Whether each of the opening's sources keeps a citation without it."""
    return citation_numbers(sentences[:1]).keys() <= citation_numbers(sentences[1:]).keys()


def _with_citations(summary: Summary, escape: Callable[[str], str]) -> tuple[list[str], list[str]]:
    numbers = citation_numbers(summary.sentences)
    sentences = [
        f"{escape(text)} [{', '.join(map(str, cited))}]" for text, cited in cited_sentences(summary)
    ]
    if not sentences:
        sentences = [f"({escape(summary.id)} has no sentence to summarise)"]
    names = {id: f"{outlet}: {id}" for id, outlet in summary.outlets.items()}
    return sentences, [f"[{number}] {escape(names.get(id, id))}" for id, number in numbers.items()]
