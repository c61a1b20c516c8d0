"""The current stories as one document or feed."""

from collections.abc import Callable
from dataclasses import dataclass

from newsloom.errors import InputError
from newsloom.producers.digest import documents, feeds
from newsloom.producers.digest.edition import Edition, Selection, collect

__all__ = ["WRITERS", "Selection", "Writer", "collect", "writer_for"]


@dataclass(frozen=True)
class Writer:
    write: Callable[[Edition], str]
    media_type: str
    suffixes: tuple[str, ...]
    # A feed has the latest stories, so that a reader misses none; a document has the top ones.
    is_feed: bool = False


WRITERS = {
    "markdown": Writer(documents.as_markdown, "text/markdown", (".md", ".markdown", ".txt")),
    "html": Writer(documents.as_html, "text/html", (".html", ".htm")),
    "csv": Writer(documents.as_csv, "text/csv", (".csv",)),
    "json": Writer(documents.as_json_lines, "application/jsonl", (".jsonl",)),
    "atom": Writer(feeds.as_atom, "application/atom+xml", (".atom", ".xml"), is_feed=True),
    "json-feed": Writer(feeds.as_json_feed, "application/feed+json", (".json",), is_feed=True),
}


def writer_for(suffix: str) -> Writer:
    for writer in WRITERS.values():
        if suffix.lower() in writer.suffixes:
            return writer
    known = ", ".join(writer.suffixes[0] for writer in WRITERS.values())
    raise InputError(f"no digest format ends in {suffix!r}; choose {known}")
