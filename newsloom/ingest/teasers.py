"""The article behind an entry that carries only its opening."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from newsloom.errors import InputError
from newsloom.ingest.documents import parse_document
from newsloom.ingest.entries import Entry
from newsloom.ingest.fetching import fetch
from newsloom.ingest.sources import Format

# Words of four letters or more, and pairs of Chinese characters.
_TERM = re.compile(r"(?=([\u4e00-\u9fff]{2}))|([^\W\u4e00-\u9fff]{4,})")
_LEAST_SHARED_TERMS = 0.25


def with_full_text(entry: Entry, allowed_hosts: Sequence[str]) -> Entry:
    """The entry with its page's text, or as it was if that cannot be had."""
    with suppress(InputError):
        return fetch_full_text(entry, allowed_hosts)
    return entry


def fetch_full_text(entry: Entry, allowed_hosts: Sequence[str]) -> Entry:
    """Raises `InputError` if the request fails. A paywall or a login page leaves the teaser."""
    teaser = entry.article
    if not (entry.is_teaser and entry.link and teaser.url):
        return entry
    with fetch(teaser.url, allowed_hosts).open() as source:
        if source.format is not Format.HTML:
            return entry
        page = parse_document(source, teaser.id)
    promised = _terms(f"{teaser.title} {teaser.text}")
    shared = promised & _terms(page.text)
    if len(page.text) <= len(teaser.text) or len(shared) < _LEAST_SHARED_TERMS * len(promised):
        return entry
    return replace(entry, article=replace(teaser, text=page.text), is_teaser=False)


def _terms(text: str) -> set[tuple[str, str]]:
    return set(_TERM.findall(text.lower()))
