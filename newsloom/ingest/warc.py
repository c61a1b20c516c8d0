"""The pages of a web archive (WARC), and the texts of a WET file."""

import re
from collections.abc import Iterator
from email.message import Message
from typing import IO

from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord

from newsloom.errors import InputError, TooLargeError
from newsloom.ingest.decoding import decode
from newsloom.ingest.fetching import MAX_BODY_BYTES
from newsloom.ingest.links import id_of_link, web_link, without_login
from newsloom.ingest.page_items import as_item
from newsloom.ingest.pages import parse_page
from newsloom.ingest.records import Item, located, make_article

_PAGES = ("text/html", "application/xhtml+xml")
_VERSION = re.compile(rb"WARC/\d+\.\d+\s*$")
_NEXT_RECORD = re.compile(rb"\n\r?\nWARC/\d+\.\d+\r?\nWARC-")


def read_warc(stream: IO[bytes], name: str) -> Iterator[Item]:
    """Requests, redirects, error pages, pictures and scripts are passed over."""
    records = WARCIterator(stream)
    records.INC_RECORD = ""  # Its own warning would go straight to the terminal.
    try:
        for record in records:
            url = web_link(without_login(record.rec_headers.get_header("WARC-Target-URI", "")))
            try:
                described = _described(record) if url else None
                body = record.content_stream().read(MAX_BODY_BYTES + 1) if described else b""
                _check_end(records, record, body)
                if url and described:
                    yield _parse_record(record, url, body, described.get_content_charset())
                    if record.rec_headers.get_header("WARC-Truncated"):
                        raise InputError("was cut short by the crawler, so its end may be missing")
            except InputError as error:
                yield located(error, f"{name}, {url[:300]}" if url else name)
    except (ArchiveLoadFailed, ValueError, AttributeError):
        raise InputError("is a damaged WARC file: a record does not start as one") from None


def _described(record: ArcWarcRecord) -> Message | None:
    """The content type of a record that holds a page or a text."""
    http, described = record.http_headers, Message()
    described["Content-Type"] = (http or record.rec_headers).get_header("Content-Type", "text/html")
    is_page = record.rec_type in ("response", "resource") and described.get_content_type() in _PAGES
    is_wanted = is_page or record.rec_type == "conversion"
    return described if is_wanted and not (http and http.get_statuscode() != "200") else None


def _check_end(records: WARCIterator, record: ArcWarcRecord, body: bytes) -> None:
    """Refuse a record that does not end where it says, and go on from the start of the next."""
    faults = records.err_count
    records.read_to_end()
    is_wrong = records.err_count > faults or _NEXT_RECORD.search(body) is not None
    while records.next_line and not _VERSION.match(records.next_line):
        is_wrong, records.next_line = True, records.reader.readline(MAX_BODY_BYTES) or None
    if is_wrong:
        raise InputError(
            "its Content-Length is wrong, so it was left out, with any record that it runs into"
        )
    if getattr(record.raw_stream, "limit", 0):
        raise InputError("is cut off before its end")


def _parse_record(record: ArcWarcRecord, url: str, body: bytes, charset: str | None) -> Item:
    if len(body) > MAX_BODY_BYTES:
        raise TooLargeError(f"is over the limit of {MAX_BODY_BYTES:,} bytes")
    text = decode(body, charset)
    if record.rec_type == "conversion":
        title, _, rest = text.partition("\n")
        return make_article(id_of_link(url), rest.replace("\n", "\n\n"), title, url=url)
    return as_item(parse_page(text, id_of_link(url)), url)
