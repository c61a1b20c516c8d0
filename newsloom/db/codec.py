"""Domain values as the JSON that is stored."""

from collections.abc import Callable
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from newsloom.domain import Item

_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def encode(value: Any) -> str:
    return _adapter(type(value)).dump_json(value).decode()


def decode(kind: type[Item], content: str) -> Item:
    return _adapter(kind).validate_json(content)
