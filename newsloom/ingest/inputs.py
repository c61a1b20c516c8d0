"""From what a user names on the command line to articles."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from newsloom.domain import Article, ReadyStory
from newsloom.errors import InputError
from newsloom.ingest.dates import find_day_first
from newsloom.ingest.documents import parse_document
from newsloom.ingest.formats import Format
from newsloom.ingest.json_rows import Row, json_rows
from newsloom.ingest.links import id_of_link, without_login
from newsloom.ingest.page_items import as_item
from newsloom.ingest.records import Item, UniqueIds, located, read_record, spelled_dates
from newsloom.ingest.sources import (
    MAX_MARKUP_CHARS,
    STANDARD_INPUT,
    Source,
    files_in,
    open_file,
)
from newsloom.ingest.table_rows import table_rows

if TYPE_CHECKING:
    from newsloom.ingest.browser import Browser

_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.I)
_ROWS_THAT_SHOW_DATE_ORDER = 200
_DEEPEST_LIST = 3


def read_inputs(
    inputs: Sequence[str],
    *,
    fetch: bool = False,
    allowed_hosts: Sequence[str] = (),
    proxy: str | None = None,
) -> Iterator[Item]:
    """The articles and ready stories of files, folders, URLs and `-`, as they are read.

    A bad record or file is yielded as an error, so that it does not cost the others. Files cause
    no network request unless `fetch` asks for the pages behind a feed's teasers.
    """
    ids = UniqueIds()
    browser = cache(lambda: _browser(allowed_hosts, proxy))
    for path in chain.from_iterable(map(_expand, map(str, inputs))):
        if isinstance(path, InputError):
            yield path
            continue
        found = False
        try:
            for where, item in _read_input(path, browser, fetch):
                found = True
                yield from ids.admit(item, where) if isinstance(item, Article) else [item]
            if not found:
                raise InputError("has no articles")
        except InputError as error:
            yield located(error, _name(path))


def read_rows(path: str | Path) -> Iterator[Row]:
    """Each record of a JSON, JSON Lines or CSV file as it stands, with its place for messages."""
    name = _name(str(path))
    try:
        with open_file(str(path)) as source:
            yield from _rows(source, name)
    except InputError as error:
        yield located(error, name)


def read_url(
    url: str, allowed_hosts: Sequence[str] = (), proxy: str | None = None
) -> Iterator[Article]:
    """The article of a page, the posts of a live blog, or the usable entries of a feed.

    Never reads a local file.
    """
    try:
        articles = [
            article
            for item in _read_address(url, _browser(allowed_hosts, proxy))
            if not isinstance(item, InputError)
            for article in (item.documents if isinstance(item, ReadyStory) else [item])
        ]
        if not articles:
            raise InputError("has no articles")
    except InputError as error:
        raise located(error, _name(url)) from None
    yield from articles


def _name(path: str) -> str:
    if _URL.match(path):
        return without_login(path)[:300]
    return "standard input" if path == STANDARD_INPUT else path


def _expand(given: str) -> Iterator[str | InputError]:
    try:
        is_folder = bool(given) and given != STANDARD_INPUT and Path(given).is_dir()
    except OSError:
        is_folder = False  # Opening it will say why.
    if not is_folder:
        yield given
        return
    files = files_in(given)
    yield next(files, located(InputError("has no files to read"), given))
    yield from files


def _browser(allowed_hosts: Sequence[str], proxy: str | None) -> "Browser":
    from newsloom.ingest.browser import Browser

    return Browser(allowed_hosts, proxy)


def _read_input(
    path: str, browser: Callable[[], "Browser"], fetch: bool
) -> Iterator[tuple[str, Item]]:
    name = _name(path)
    if _URL.match(path):
        yield from ((name, item) for item in _read_address(path, browser()))
        return
    with open_file(path) as source:
        if source.format in (Format.JSON, Format.TABLE):
            yield from _read_records(_rows(source, name, _DEEPEST_LIST))
        elif source.format is Format.FEED:
            items = _read_feed(source, name, "", browser() if fetch else None)
            yield from ((name, item) for item in items)
        else:
            yield from ((name, item) for item in _read_documents(source, path, name))


def _read_documents(source: Source, path: str, name: str) -> Iterator[Item]:
    if source.format is Format.HTML:
        from newsloom.ingest.pages import parse_page

        yield as_item(parse_page(source.read(MAX_MARKUP_CHARS), path))
    elif source.format is Format.NEXIS:
        from newsloom.ingest.nexis import read_nexis

        yield from read_nexis(source.lines, name)
    elif source.format is Format.MAIL and source.stream:
        from newsloom.ingest.mail import read_mail

        yield from read_mail(source.stream, path, name)
    elif source.format is Format.WARC and source.stream:
        from newsloom.ingest.warc import read_warc

        yield from read_warc(source.stream, name)
    else:
        yield parse_document(source, path)


def _read_address(url: str, browser: "Browser") -> Iterator[Item]:
    response, address = browser.open(url), without_login(url)
    with response.open() as source:
        if source.format is Format.FEED:
            yield from _read_feed(source, _name(url), response.url, browser)
        elif source.format is Format.HTML:
            yield as_item(browser.read_page(response, id_of_link(address)), address)
        elif source.format in (Format.TEXT, Format.MARKDOWN):
            yield replace(parse_document(source, id_of_link(address)), url=address)
        else:
            raise InputError("is neither a page nor a feed; download it and name the file")


def _read_feed(
    source: Source, name: str, base: str, browser: "Browser | None"
) -> Iterator[Article | InputError]:
    """Without a `browser`, teasers stay as they are and nothing is fetched."""
    from newsloom.ingest.feeds import parse_feed

    feed = parse_feed(source.read(MAX_MARKUP_CHARS), base)
    for entry in feed.entries:
        yield from browser.with_full_text(entry) if browser else [entry.article]
    yield from (located(fault, name) for fault in feed.faults)


def _rows(source: Source, name: str, depth: int = 0) -> Iterator[Row]:
    if source.format is Format.TABLE:
        return table_rows(source, name)
    return json_rows(source, name, depth)


def _read_records(rows: Iterator[Row]) -> Iterator[tuple[str, Item]]:
    first_rows = list(islice(rows, _ROWS_THAT_SHOW_DATE_ORDER))
    day_first = find_day_first(
        date for row in first_rows if isinstance(row, tuple) for date in spelled_dates(row[1])
    )
    for row in chain(first_rows, rows):
        if isinstance(row, InputError):
            yield "", row
        else:
            where, record = row
            yield from ((where, item) for item in read_record(record, where, day_first))
