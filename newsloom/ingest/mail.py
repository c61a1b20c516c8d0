"""Mail, alone or in an mbox file, and pages that a browser saved as MHTML."""

import email
import email.policy
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import MIMEPart
from typing import IO, Any

from newsloom.errors import InputError, TooLargeError
from newsloom.ingest.dates import parse_date
from newsloom.ingest.decoding import decode
from newsloom.ingest.hyphens import join_split_words
from newsloom.ingest.markup import html_paragraphs, plain_paragraphs, text_of
from newsloom.ingest.page_items import as_item
from newsloom.ingest.records import Item, located, make_article

MAX_MESSAGE_BYTES = 50_000_000
_MBOX_SEPARATOR = re.compile(rb"From \S+ .*\d\d:\d\d")
_SIGNATURE = re.compile(r"^-- $", re.M)


def read_mail(stream: IO[bytes], path: str, name: str) -> Iterator[Item]:
    """An article for each message: its subject is the title, and its sender the outlet."""
    for number, (raw, is_boxed) in enumerate(_messages(stream), 1):
        try:
            yield _parse_message(raw, f"{path}#{number}" if is_boxed else path)
        except InputError as error:
            yield located(error, f"{name}, message {number}" if is_boxed else name)


def _messages(stream: IO[bytes]) -> Iterator[tuple[bytes, bool]]:
    """Each message, and whether it is one of an mbox. The `mailbox` module cannot read a pipe."""
    message = bytearray(stream.readline(MAX_MESSAGE_BYTES).removeprefix(b"\xef\xbb\xbf").lstrip())
    is_boxed = message.startswith(b"From ")
    while line := stream.readline(MAX_MESSAGE_BYTES):
        if is_boxed and _MBOX_SEPARATOR.match(line[:200]):
            yield bytes(message), is_boxed
            message.clear()
        if len(message) <= MAX_MESSAGE_BYTES:
            # Gateways pad lines, which would hide quoted-printable's soft line breaks.
            line = re.sub(rb"=[ \t]+(?=\r?\n)", b"=", line)
            message += re.sub(rb"^>(?=>*From )", b"", line) if is_boxed else line
    yield bytes(message), is_boxed


def _parse_message(raw: bytes, id: str) -> Item:
    if len(raw) > MAX_MESSAGE_BYTES:
        raise TooLargeError(f"is a mail over the limit of {MAX_MESSAGE_BYTES:,} bytes")
    try:
        message = email.message_from_bytes(raw, policy=email.policy.default)
        # A newsletter's plain part is often a stub, or full of addresses.
        body = message.get_body(("html", "plain"))
        subject, sender, date = (message.get(name) for name in ("subject", "from", "date"))
    except Exception as error:  # The parser of headers fails in many ways on broken ones.
        raise InputError(f"is a mail that cannot be read ({type(error).__name__})") from None
    if body is None:
        raise InputError("is a mail without text; save its attachments and name those")
    content = _decoded(body)
    if message.get_content_type() == "multipart/related" and body["content-location"]:
        from newsloom.ingest.pages import parse_page

        return as_item(parse_page(content, id))
    if body.get_content_subtype() == "html":
        paragraphs = [each for each in html_paragraphs(content) if not each.is_navigation]
    else:
        paragraphs = plain_paragraphs(join_split_words(_SIGNATURE.split(content)[0]))
    published = None
    with suppress(InputError):
        published = parse_date(date and date.datetime)
    text = text_of(each for each in paragraphs if each.text != subject)
    return make_article(id, text, str(subject or ""), published, source=_name_of(sender))


def _decoded(part: MIMEPart) -> str:
    """`get_content` would take a part labelled gb2312, or with no label, at its word."""
    payload: Any = part.get_payload(decode=True)
    return decode(payload or b"", part.get_content_charset())


def _name_of(sender: Any) -> str | None:
    address = sender.addresses[0] if sender and sender.addresses else None
    return address and (address.display_name or address.domain)
