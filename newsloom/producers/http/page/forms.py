"""Who may see a page, and that a form came from it."""

import hmac
from collections import defaultdict
from typing import Annotated, Any
from urllib.parse import parse_qsl

from fastapi import Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool

from newsloom.errors import TooLargeError
from newsloom.ingest.cleaning import clean_text
from newsloom.producers.http.access import ANYONE, cookie_name, demand, session_of, visitor
from newsloom.producers.http.bodies import decode, read_body
from newsloom.services.tokens import Right, keyed

# A million Chinese characters, percent-encoded.
MAX_FORM_BYTES = 10_000_000
_MOST_FIELDS = 100
_FORGED = "this form is out of date or came from another site; go back, reload it and try again"

# A missing field is empty.
Fields = defaultdict[str, str]


class InterruptedFormError(Exception):
    """A form's session ended or was replaced while someone typed. It is shown to them again."""

    def __init__(self, template: str, typed: Fields, *, admitted: bool) -> None:
        self.template, self.typed, self.admitted = template, typed, admitted


def fields(**given: str) -> Fields:
    return defaultdict(str, given)


def only_for(*rights: Right, strangers: bool = True) -> list[Any]:
    """Dependencies that admit a visitor with these rights, or anyone for none.

    Without `strangers`, even a public server's readers must sign in.
    """

    def admit(request: Request) -> None:
        _admit(request, rights, strangers)

    return [Depends(admit)]


def typed_form(template: str, field: str, right: Right) -> Any:
    """A dependency for a form that holds someone's typing in `field`, which must not be lost."""

    async def read(request: Request) -> Fields:
        form, admitted = await _read_fields(request, MAX_FORM_BYTES), False
        try:
            await run_in_threadpool(_admit, request, (right,), False)
            admitted = True
            kept = request.cookies.get(typing_cookie(request))
            if not (kept and _has_key(form, keyed(kept, "form"))):
                _check_key(request, form)
        except HTTPException:
            if form[field]:
                raise InterruptedFormError(template, form, admitted=admitted) from None
            raise
        return form

    return Depends(read)


def form_key(request: Request) -> str:
    return keyed(session_of(request), "form")


def typing_cookie(request: Request) -> str:
    """It holds the secret behind the key of a form that came back, which outlives a sign-in."""
    return f"{cookie_name(request)}-typing"


async def read_form(request: Request, limit: int = MAX_FORM_BYTES) -> Fields:
    form = await _read_fields(request, limit)
    _check_key(request, form)
    return form


def _admit(request: Request, rights: tuple[Right, ...], strangers: bool) -> None:
    token = request.state.token = visitor(request)
    for right in rights:
        if token is None or (token is ANYONE and not (strangers and token.allows(right))):
            raise HTTPException(401, "sign in first")
        demand(token, right, "this page")


def _check_key(request: Request, form: Fields) -> None:
    """Only the holder of the session's secret can know the key."""
    if not _has_key(form, form_key(request)):
        raise HTTPException(403, _FORGED)


def _has_key(form: Fields, key: str) -> bool:
    return hmac.compare_digest(form["key"].encode(), key.encode())


async def _read_fields(request: Request, limit: int) -> Fields:
    """Before there is a session, the browser's word on where a form came from is the only defence.

    Another port of this host counts as another site.
    """
    headers = request.headers
    if "sec-fetch-site" in headers:
        foreign = headers["sec-fetch-site"] not in ("same-origin", "none")
    else:
        origin = headers.get("origin")
        foreign = origin is not None and origin.partition("://")[2] != headers.get("host")
    if foreign:
        raise HTTPException(403, _FORGED)
    return await run_in_threadpool(_parse, await read_body(request, limit))


def _parse(body: bytes) -> Fields:
    text = decode(body)
    try:
        pairs = parse_qsl(text, max_num_fields=_MOST_FIELDS)
    except ValueError:
        raise TooLargeError(f"body: over the limit of {_MOST_FIELDS} fields") from None
    return fields(**{name: clean_text(value) for name, value in pairs})


async def _form(request: Request) -> Fields:
    return await read_form(request)


Form = Annotated[Fields, Depends(_form)]
