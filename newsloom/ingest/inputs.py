"""From what a user names on the command line to articles."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from newsloom.domain import MAX_ARTICLE_CHARS, Article
from newsloom.errors import InputError
from newsloom.ingest.dates import find_day_first
from newsloom.ingest.documents import parse_markdown, parse_text
from newsloom.ingest.json_rows import Row, json_rows
from newsloom.ingest.records import Item, UniqueIds, known_fields, located, read_record
from newsloom.ingest.sources import STANDARD_INPUT, Format, Source, files_in, open_source
from newsloom.ingest.table_rows import table_rows

_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.I)
_ROWS_THAT_SHOW_DATE_ORDER = 200


def read_inputs(
    inputs: Sequence[str], *, fetch: bool = False, allowed_hosts: Sequence[str] = ()
) -> Iterator[Item]:
    """The articles and ready stories of files, folders, URLs and `-`, as they are read.

    A bad record or file is yielded as an error, so that it does not cost the others. Files cause
    no network request unless `fetch` asks for the pages behind a feed's teasers.
    """
    ids = UniqueIds()
    for path in chain.from_iterable(map(_expand, map(str, inputs))):
        if isinstance(path, InputError):
            yield path
            continue
        found = False
        try:
            for where, item in _read_input(path, fetch, allowed_hosts):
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
        with open_source(str(path)) as source:
            yield from _rows(source, name)
    except InputError as error:
        yield located(error, name)


def read_url(url: str, allowed_hosts: Sequence[str] = ()) -> Iterator[Article]:
    """The article of a page, or the articles of a feed. Never reads a local file."""
    from newsloom.ingest.web import read_address

    try:
        yield from read_address(url, allowed_hosts)
    except InputError as error:
        raise located(error, _name(url)) from None


def _name(path: str) -> str:
    if _URL.match(path):
        return re.sub(r"(?<=://)[^/]*@", "", path, count=1)[:300]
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


def _read_input(path: str, fetch: bool, allowed_hosts: Sequence[str]) -> Iterator[tuple[str, Item]]:
    name = _name(path)
    if _URL.match(path):
        from newsloom.ingest.web import read_address

        yield from ((name, article) for article in read_address(path, allowed_hosts))
        return
    with open_source(path) as source:
        if source.format in (Format.JSON, Format.TABLE):
            yield from _read_records(_rows(source, name))
        elif source.format is Format.MARKDOWN:
            yield name, parse_markdown(source.read(MAX_ARTICLE_CHARS), path)
        else:
            yield name, parse_text(source.read(MAX_ARTICLE_CHARS), path)


def _rows(source: Source, name: str) -> Iterator[Row]:
    return table_rows(source, name) if source.format is Format.TABLE else json_rows(source, name)


def _read_records(rows: Iterator[Row]) -> Iterator[tuple[str, Item]]:
    first_rows = list(islice(rows, _ROWS_THAT_SHOW_DATE_ORDER))
    day_first = find_day_first(
        known_fields(row[1]).get("published") for row in first_rows if isinstance(row, tuple)
    )
    for row in chain(first_rows, rows):
        if isinstance(row, InputError):
            yield "", row
        else:
            where, record = row
            yield from ((where, item) for item in read_record(record, where, day_first))
