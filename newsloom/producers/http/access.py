"""Who is asking, and whether they may."""

from fastapi import HTTPException, Request

from newsloom.domain import digest
from newsloom.ingest.cleaning import clean_line
from newsloom.producers.http.context import context_of
from newsloom.services.jobs import Jobs
from newsloom.services.tokens import Right, Token

ANYONE = Token("anyone", (Right.READ,))


def cookie_name(request: Request) -> str:
    """Browsers share cookies between a host's ports, where other installations may listen."""
    return f"newsloom-{digest(request.headers.get('host'))[:8]}"


def site_of(request: Request) -> str:
    """The server's address, as this caller knows it."""
    return clean_line(str(request.base_url)).rstrip("/")


def session_of(request: Request) -> str:
    return request.cookies.get(cookie_name(request), "")


def visitor(request: Request) -> Token | None:
    """The browser's rights: those of its session, or else those that everyone has."""
    context, session = context_of(request), session_of(request)
    signed_in = context.client.tokens.check_session(session) if session else None
    return signed_in or (ANYONE if context.public else None)


def caller(request: Request) -> Token:
    """The rights of an API request. A session only reads, since other sites can make it ask."""
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        token = context_of(request).client.tokens.check(secret.strip())
        cause = "the token is unknown or was revoked"
    else:
        token = visitor(request) if request.method in ("GET", "HEAD") else None
        cause = "send the header `Authorization: Bearer TOKEN`"
    if token is None:
        detail = f"{cause}; `newsloom tokens create` makes a token"
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
    return token


def is_administrator(request: Request) -> bool:
    return request.state.token.allows(Right.ADMIN)


def jobs_for(request: Request) -> Jobs:
    """Only an administrator may come upon the id of an unlisted or hidden story."""
    jobs = context_of(request).client.jobs
    return jobs if is_administrator(request) else jobs.for_readers()


def demand(token: Token, right: Right, purpose: str = "this") -> None:
    if not token.allows(right):
        raise HTTPException(403, f"{purpose} needs the {right} right; {token.name!r} lacks it")
