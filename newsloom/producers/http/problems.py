"""Each failure's status and message."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from newsloom import errors
from newsloom.ingest.cleaning import clean_line

log = logging.getLogger(__name__)

EXPLAINED = (errors.NewsloomError, HTTPException, RequestValidationError, ClientDisconnect)
_STATUSES = {
    errors.TooLargeError: 413,
    errors.InputError: 422,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.JobError: 424,
    errors.BacklogFullError: 429,
}
_RETRY = {"Retry-After": "5"}
_MOST_FAULTS = 5
_LONGEST_MESSAGE = 1_000


@dataclass(frozen=True)
class Problem:
    """`detail` is one line that names the field, the cause and the remedy."""

    detail: str


@dataclass(frozen=True)
class Refusal:
    status: int
    detail: str
    headers: Mapping[str, str] = field(default_factory=dict)


def explain(error: Exception) -> Refusal:
    if isinstance(error, HTTPException):
        return Refusal(error.status_code, _one_line(error.detail), error.headers or {})
    if isinstance(error, RequestValidationError):
        faults = map(_name_the_field, error.errors()[:_MOST_FAULTS])
        return Refusal(422, _one_line("; ".join(faults)))
    if isinstance(error, ClientDisconnect):
        return Refusal(400, "body: it ended early")
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return Refusal(status, _one_line(str(error)), _RETRY if status == 429 else {})
    # The cause names servers and paths, and the caller may not have shown a token yet.
    log.error("%s", error)
    part = "a model" if isinstance(error, errors.ModelError) else "the database"
    return Refusal(503, f"{part} cannot be used now; the server's log says why", _RETRY)


def _name_the_field(fault: Mapping) -> str:
    place, *path = fault["loc"]
    return f"{'.'.join(map(str, path)) or place}: {fault['msg']}"


def _one_line(message: str) -> str:
    return clean_line(message[:_LONGEST_MESSAGE])
