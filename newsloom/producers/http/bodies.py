"""Request bodies, within limits."""

import json
import re
from typing import Any

from fastapi import Request

from newsloom.errors import InputError, TooLargeError

MAX_BODY_BYTES = 32_000_000
MAX_DEPTH = 32
# Counted before parsing, since a value can take two bytes to send and sixty to hold.
MAX_VALUES = 2_000_000
_SPACE = re.compile(r"\s*")


async def read_body(request: Request, limit: int = MAX_BODY_BYTES) -> bytes:
    too_large = TooLargeError(f"body: over the limit of {limit:,} bytes; send it in parts")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


def decode(body: bytes) -> str:
    try:
        return body.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"body: byte {error.start:,} is not UTF-8") from None


def parse_json(body: bytes) -> Any:
    """One JSON value, or a list of them for JSON Lines."""
    if sum(map(body.count, b"[{,")) > MAX_VALUES:
        raise TooLargeError(f"body: over the limit of {MAX_VALUES:,} commas and opening brackets")
    too_deep = TooLargeError(f"body: nested more than {MAX_DEPTH} deep")
    try:
        values = _values_in(decode(body))
    except RecursionError:
        raise too_deep from None
    if _is_deeper(values, MAX_DEPTH):
        raise too_deep
    if not values:
        raise InputError("body: it is empty")
    return values[0] if len(values) == 1 else values


def _values_in(text: str) -> list[Any]:
    decoder, values, place = json.JSONDecoder(), [], 0
    try:
        while (place := _SPACE.match(text, place).end()) < len(text):  # type: ignore[union-attr]
            value, place = decoder.raw_decode(text, place)
            values.append(value)
            if not isinstance(value, dict | list):
                return [json.loads(text)]  # Only records come a line each.
    except json.JSONDecodeError as error:
        raise InputError(f"body: not JSON ({error})") from None
    except ValueError:
        raise InputError("body: a number has too many digits") from None
    return values


def _is_deeper(level: list[Any], depth: int) -> bool:
    for _ in range(depth + 1):
        containers = [each for each in level if isinstance(each, dict | list)]
        if not containers:
            return False
        level = [
            child
            for each in containers
            for child in (each.values() if isinstance(each, dict) else each)
        ]
    return True
