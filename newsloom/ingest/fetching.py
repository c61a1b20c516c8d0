"""HTTP requests that a hostile server cannot turn against us."""

import asyncio
import io
import socket
import ssl
from collections.abc import Callable, Coroutine, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, aclosing, closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any, TypeVar

import httpx2

from newsloom.errors import InputError, TooLargeError
from newsloom.ingest.addresses import check_addresses, is_listed
from newsloom.ingest.cleaning import clean_line, quoted
from newsloom.ingest.dates import parse_date
from newsloom.ingest.formats import Format
from newsloom.ingest.links import without_login
from newsloom.ingest.sources import MAX_MARKUP_CHARS, Source, open_stream

MAX_BODY_BYTES = 20_000_000
MAX_REDIRECTS = 10
REQUEST_SECONDS = 30.0
LONGEST_RETRY_AFTER = timedelta(days=1)
USER_AGENT = "Mozilla/5.0 (compatible; Newsloom)"

_ACCEPT = (
    "application/rss+xml, application/atom+xml, application/feed+json, text/html, "
    "application/xml;q=0.9, */*;q=0.8"
)
_Result = TypeVar("_Result")
_EXTENSIONS = {"text/html": ".html", "application/xhtml+xml": ".html", "text/markdown": ".md"}


class FetchError(InputError):
    """The server could not be reached, or did not give the document."""

    @property
    def may_pass(self) -> bool:
        """Whether a later attempt could succeed."""
        return True


class StatusError(FetchError):
    """The server answered with an error, and may have said how long to stay away."""

    def __init__(self, message: str, status: int = 0, retry_after: timedelta | None = None) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after

    @property
    def may_pass(self) -> bool:
        return self.status >= 500 or self.status == httpx2.codes.TOO_MANY_REQUESTS


@dataclass(frozen=True, slots=True)
class Caller:
    """Who asks. Every server gets the `user_agent`; only that of `home` gets the `headers`."""

    user_agent: str = ""
    home: str = ""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    def headers_for(self, url: httpx2.URL) -> httpx2.Headers:
        sent = httpx2.Headers({"User-Agent": self.user_agent or USER_AGENT, "Accept": _ACCEPT})
        if self.headers and _is_same_server(httpx2.URL(self.home), url):
            sent.update(self.headers)
        return sent


@dataclass(frozen=True, slots=True)
class Response:
    """`url` is where the body came from; `permanent_url` is what to ask for next time."""

    url: str
    permanent_url: str
    unchanged: bool
    body: bytes
    headers: Mapping[str, str]
    charset: str | None

    @property
    def validators(self) -> tuple[str | None, str | None]:
        """Its `ETag` and its `Last-Modified`, with which to ask whether it has changed."""
        etag, modified = (
            clean_line(self.headers.get(name, "")) for name in ("etag", "last-modified")
        )
        return etag or None, modified or None

    def open(self) -> AbstractContextManager[Source]:
        media_type = self.headers.get("content-type", "").partition(";")[0].strip().lower()
        name = "body" + _EXTENSIONS.get(media_type, "")
        return open_stream(io.BytesIO(self.body), name, self.charset)

    def page(self) -> str:
        """The markup, or "" if the document is not a web page."""
        with self.open() as source:
            return source.read(MAX_MARKUP_CHARS) if source.format is Format.HTML else ""


def fetch(
    url: str,
    allowed_hosts: Sequence[str] = (),
    *,
    proxy: str | None = None,
    caller: Caller | None = None,
    etag: str | None = None,
    modified: str | None = None,
    before_each: Callable[[str], None] | None = None,
    seconds: float = REQUEST_SECONDS,
) -> Response:
    """Get a document, or raise `InputError`.

    `before_each` is given the first address and each redirect's, and may raise to refuse it.
    """
    stated = {"If-None-Match": etag, "If-Modified-Since": modified}
    conditions = {name: value for name, value in stated.items() if value and value.isascii()}
    route = _Route(allowed_hosts, proxy)
    return _run(_follow(url, route, caller or Caller(), conditions, before_each), seconds)


def post(
    url: str,
    body: bytes,
    headers: Mapping[str, str],
    allowed_hosts: Sequence[str] = (),
    *,
    proxy: str | None = None,
    seconds: float = REQUEST_SECONDS,
) -> bytes:
    """Deliver `body`, or raise `InputError`. No redirect is followed.

    The answer is read only if `headers` has an `Accept`.
    """

    async def deliver() -> bytes:
        sent = {"User-Agent": USER_AGENT, **headers}
        request = httpx2.Request("POST", url.strip(), headers=sent, content=body)
        response, answer = await _Route(allowed_hosts, proxy).send(request)
        if not response.is_success:
            raise _status_error(response)
        return answer

    return _run(deliver(), seconds)


def _run(exchange: Coroutine[Any, Any, _Result], seconds: float) -> _Result:
    """`seconds` covers name resolution, every redirect and the last byte.

    Socket time-outs would not stop a server that drips, so the request runs as a coroutine that
    can be cancelled, in a thread of its own because the caller's may be running an event loop.
    """
    request = asyncio.wait_for(exchange, seconds)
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


async def _follow(
    url: str,
    route: "_Route",
    caller: Caller,
    conditions: Mapping[str, str],
    before_each: Callable[[str], None] | None,
) -> Response:
    target = permanent = httpx2.URL(url.strip())
    # Some servers redirect until their cookie comes back. It is kept for this request alone.
    cookies = httpx2.Cookies()
    for _ in range(MAX_REDIRECTS + 1):
        if before_each:
            await asyncio.to_thread(before_each, without_login(str(target)))
        request = _request(target, caller, conditions, cookies)
        response, body = await route.send(request)
        if not response.has_redirect_location:
            unchanged = response.status_code == httpx2.codes.NOT_MODIFIED
            if not (response.is_success or unchanged):
                raise _status_error(response)
            address, charset = without_login(str(target)), response.charset_encoding
            return Response(address, str(permanent), unchanged, body, response.headers, charset)
        response.request = request  # A cookie belongs to the host's name, not to its address.
        cookies.extract_cookies(response)
        following = target.join(response.headers["location"])
        if target.userinfo and _is_same_server(target, following):
            following = following.copy_with(userinfo=target.userinfo)
        if response.status_code in (301, 308) and permanent == target:
            permanent = following
        target = following
    raise FetchError(f"the server redirected more than {MAX_REDIRECTS} times")


def _request(
    url: httpx2.URL, caller: Caller, conditions: Mapping[str, str], cookies: httpx2.Cookies
) -> httpx2.Request:
    _check_scheme(url)
    headers = caller.headers_for(url)
    headers.update(conditions)
    own_cookie = headers.pop("Cookie", None)
    request = httpx2.Request("GET", url, headers=headers, cookies=cookies)
    if own_cookie:
        both = filter(None, [own_cookie, request.headers.get("Cookie")])
        request.headers["Cookie"] = "; ".join(both)
    return request


def _is_same_server(trusted: httpx2.URL, url: httpx2.URL) -> bool:
    """Whether a secret meant for `trusted` may go to `url`. It never drops from https to http."""
    return trusted.netloc == url.netloc and (trusted.scheme, url.scheme) != ("https", "http")


def _check_scheme(url: httpx2.URL) -> None:
    if url.scheme not in ("http", "https") or not url.host:
        shown = quoted(without_login(str(url)))
        raise InputError(f"only http and https addresses are fetched, not {shown}")


@dataclass(frozen=True, slots=True)
class _Route:
    """How requests leave. Listed hosts are the operator's own, and bypass the proxy."""

    allowed_hosts: Sequence[str]
    proxy: str | None = field(repr=False)

    async def send(self, request: httpx2.Request) -> tuple[httpx2.Response, bytes]:
        url = request.url
        _check_scheme(url)
        host, port = url.raw_host.decode(), url.port or (443 if url.scheme == "https" else 80)
        found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
        *others, last = addresses = list(dict.fromkeys(str(each[4][0]) for each in found))
        check_addresses(host, port, addresses, self.allowed_hosts)
        proxy = None if is_listed(host, port, self.allowed_hosts) else self.proxy
        if proxy and url.scheme == "http":
            # A proxy takes the Host header from the address (RFC 9112), so it needs the name.
            return await _send_to(host, request, proxy, connect_seconds=None)
        for address in others:
            with suppress(httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError):
                return await _send_to(address, request, proxy, connect_seconds=4)
        return await _send_to(last, request, proxy, connect_seconds=None)


async def _send_to(
    address: str, request: httpx2.Request, proxy: str | None, connect_seconds: float | None
) -> tuple[httpx2.Response, bytes]:
    """Connect to the address that was checked: a second look-up could answer otherwise."""
    timeout = httpx2.Timeout(None, connect=connect_seconds)
    async with (
        httpx2.AsyncClient(
            verify=_certificates(), trust_env=False, timeout=timeout, proxy=proxy
        ) as client,
        client.stream(
            request.method,
            request.url.copy_with(host=address),
            headers=request.headers,
            content=request.content or None,
            extensions={"sni_hostname": request.url.raw_host.decode()},
        ) as response,
    ):
        body = bytearray()
        if response.is_success and "Accept" in request.headers:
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
