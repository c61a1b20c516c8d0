"""Cursors, which stay right while rows are being added."""

from collections.abc import Callable, Sequence
from typing import Any

from newsloom.domain import Item, Page
from newsloom.errors import InputError


def page_of(
    rows: Sequence[Any], limit: int, convert: Callable[[Any], Item], cursor: Callable[[Any], str]
) -> Page[Item]:
    """`rows` is what a query for one more than `limit` gave."""
    following = cursor(rows[limit - 1]) if len(rows) > limit else None
    return Page(tuple(map(convert, rows[:limit])), following)


def number_in(cursor: str) -> int:
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) < 18):
        raise InputError("cursor: not one that this list gave out")
    return int(cursor)
