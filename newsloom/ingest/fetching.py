"""HTTP requests that a hostile server cannot turn against us."""

import asyncio
import io
import socket
import ssl
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, aclosing, closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache

import httpx2

from newsloom.errors import InputError, TooLargeError
from newsloom.ingest.addresses import check_addresses
from newsloom.ingest.cleaning import clean_line, quoted
from newsloom.ingest.dates import parse_date
from newsloom.ingest.links import without_login
from newsloom.ingest.sources import Source, open_stream

MAX_BODY_BYTES = 20_000_000
MAX_REDIRECTS = 10
REQUEST_SECONDS = 30.0
LONGEST_RETRY_AFTER = timedelta(days=1)

_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; Newsloom)",
    "Accept": "application/rss+xml, application/atom+xml, application/feed+json, text/html, "
    "application/xml;q=0.9, */*;q=0.8",
}
_EXTENSIONS = {"text/html": ".html", "application/xhtml+xml": ".html", "text/markdown": ".md"}


class FetchError(InputError):
    """The server could not be reached, or did not give the document."""


class StatusError(FetchError):
    """The server answered with an error, and may have said how long to stay away."""

    def __init__(self, message: str, status: int = 0, retry_after: timedelta | None = None) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after


@dataclass(frozen=True, slots=True)
class Response:
    """`url` is where the body came from; `permanent_url` is what to ask for next time."""

    url: str
    permanent_url: str
    unchanged: bool
    body: bytes
    headers: Mapping[str, str]
    charset: str | None

    def open(self) -> AbstractContextManager[Source]:
        media_type = self.headers.get("content-type", "").partition(";")[0].strip().lower()
        name = "body" + _EXTENSIONS.get(media_type, "")
        return open_stream(io.BytesIO(self.body), name, self.charset)


def fetch(
    url: str,
    allowed_hosts: Sequence[str] = (),
    *,
    etag: str | None = None,
    modified: str | None = None,
    seconds: float = REQUEST_SECONDS,
) -> Response:
    """Get a document, or raise `InputError`.

    `seconds` covers name resolution, every redirect and the last byte. Socket time-outs would not
    stop a server that drips, so the request runs as a coroutine that can be cancelled, in a thread
    of its own because the caller's may be running an event loop.
    """
    conditions = {"If-None-Match": etag, "If-Modified-Since": modified}
    headers = _HEADERS | {
        name: value for name, value in conditions.items() if value and value.isascii()
    }
    request = asyncio.wait_for(_follow(url, allowed_hosts, headers), seconds)
    try:
        with closing(asyncio.new_event_loop()) as loop, ThreadPoolExecutor(1) as thread:
            try:
                return thread.submit(loop.run_until_complete, request).result()
            finally:
                thread.submit(loop.run_until_complete, loop.shutdown_asyncgens())
    except TimeoutError:
        raise FetchError(f"the server took more than {seconds:g} seconds") from None
    except socket.gaierror as error:
        raise FetchError(f"the host's name was not found: {error.strerror}") from None
    except (httpx2.InvalidURL, UnicodeError, OverflowError) as error:
        raise InputError(f"not a valid address: {clean_line(str(error))[:200]}") from None
    except (httpx2.HTTPError, OSError) as error:
        cause = clean_line(str(error))[:200] or type(error).__name__
        raise FetchError(f"the request failed: {cause}") from None


async def _follow(url: str, allowed_hosts: Sequence[str], headers: Mapping[str, str]) -> Response:
    target = permanent = httpx2.URL(url.strip())
    for _ in range(MAX_REDIRECTS + 1):
        response, body = await _get(target, allowed_hosts, headers)
        if not response.has_redirect_location:
            unchanged = response.status_code == httpx2.codes.NOT_MODIFIED
            if not (response.is_success or unchanged):
                raise _status_error(response)
            address, charset = without_login(str(target)), response.charset_encoding
            return Response(address, str(permanent), unchanged, body, response.headers, charset)
        following = target.join(response.headers["location"])
        downgraded = (target.scheme, following.scheme) == ("https", "http")
        if following.netloc == target.netloc and target.userinfo and not downgraded:
            following = following.copy_with(userinfo=target.userinfo)
        if response.status_code in (301, 308) and permanent == target:
            permanent = following
        target = following
    raise FetchError(f"the server redirected more than {MAX_REDIRECTS} times")


async def _get(
    url: httpx2.URL, allowed_hosts: Sequence[str], headers: Mapping[str, str]
) -> tuple[httpx2.Response, bytes]:
    if url.scheme not in ("http", "https") or not url.host:
        shown = quoted(without_login(str(url)))
        raise InputError(f"only http and https addresses are fetched, not {shown}")
    host, port = url.raw_host.decode(), url.port or (443 if url.scheme == "https" else 80)
    found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    *others, last = addresses = list(dict.fromkeys(str(each[4][0]) for each in found))
    check_addresses(host, port, addresses, allowed_hosts)
    for address in others:
        with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
            return await _get_from(address, url, headers, connect_seconds=4)
    return await _get_from(last, url, headers, connect_seconds=None)


async def _get_from(
    address: str, url: httpx2.URL, headers: Mapping[str, str], connect_seconds: float | None
) -> tuple[httpx2.Response, bytes]:
    """Connect to the address that was checked: a second look-up could answer otherwise."""
    timeout = httpx2.Timeout(None, connect=connect_seconds)
    async with (
        httpx2.AsyncClient(verify=_certificates(), trust_env=False, timeout=timeout) as client,
        client.stream(
            "GET",
            url.copy_with(host=address),
            headers={**headers, "Host": url.netloc.decode()},
            extensions={"sni_hostname": url.raw_host.decode()},
        ) as response,
    ):
        body = bytearray()
        if response.is_success:
            async with aclosing(response.aiter_bytes()) as chunks:
                async for chunk in chunks:
                    body += chunk
                    if len(body) > MAX_BODY_BYTES:
                        raise TooLargeError(f"is over the limit of {MAX_BODY_BYTES:,} bytes")
        return response, bytes(body)


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _status_error(response: httpx2.Response) -> StatusError:
    status = response.status_code
    message = f"the server answered {status} {httpx2.codes.get_reason_phrase(status)}".strip()
    return StatusError(message, status, _retry_after(response.headers))


def _retry_after(headers: Mapping[str, str]) -> timedelta | None:
    """A date is measured from the server's own `Date`, so its clock need not agree with ours."""
    value = headers.get("retry-after", "").strip()
    with suppress(ValueError, OverflowError):
        if value.isdecimal():
            return min(timedelta(seconds=int(value)), LONGEST_RETRY_AFTER)
        if until := parse_date(value):
            wait = until - (parse_date(headers.get("date")) or datetime.now(UTC))
            return max(timedelta(), min(wait, LONGEST_RETRY_AFTER))
    return None
