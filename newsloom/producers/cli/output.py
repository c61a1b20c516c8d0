"""What goes to standard output: records, as JSON Lines or for people."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any

import typer

from newsloom.domain import Item, Page, Summary
from newsloom.producers.cli.terminal import printable, say
from newsloom.producers.formats import markdown_text, summary_as_markdown, summary_as_text, to_json

_PAGE = 1_000


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="json is one object a line.")]


def print_summary(summary: Summary, format: Format) -> None:
    if format is Format.JSON:
        print(to_json(summary), flush=True)
    else:
        show = summary_as_markdown if format is Format.MARKDOWN else summary_as_text
        print(printable(show(summary)), flush=True)


def print_records(
    records: Iterable[Item],
    format: Format,
    row: Callable[[Item], Mapping[str, Any]],
    *,
    empty: str = "",
) -> None:
    """Each record whole as JSON, or the `row` of each in a table. `empty` says what to do next."""
    if format is Format.JSON:
        for record in records:
            print(to_json(record))
    elif rows := [row(record) for record in records]:
        print_table(rows, format)
    elif empty:
        say(empty)


def print_table(rows: list[Mapping[str, Any]], format: Format = Format.TEXT) -> None:
    columns = list(dict.fromkeys(name for row in rows for name in row))
    lines = [columns, *([_cell(row.get(name)) for name in columns] for row in rows)]
    if format is Format.MARKDOWN:
        lines = [[markdown_text(cell) for cell in line] for line in lines]
        for line in (lines[0], ["---"] * len(columns), *lines[1:]):
            print(f"| {' | '.join(line)} |")
        return
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        padded = (cell + " " * (w - _width(cell)) for cell, w in zip(line, widths, strict=True))
        print("  ".join(padded).rstrip())


def print_fields(fields: Mapping[str, Any]) -> None:
    """One record, a field to a line."""
    width = max(map(len, fields))
    for name, value in fields.items():
        if value not in (None, "", {}, ()):
            print(f"{name:<{width}}  {_cell(value)}")


def every(pages: Callable[..., Page[Item]], most: int | None = None) -> Iterator[Item]:
    """The items of a paged list: all of them, or the first `most`."""
    cursor, left = None, most
    while left is None or left > 0:
        page = pages(cursor=cursor, limit=min(left or _PAGE, _PAGE))
        yield from page.items
        cursor, left = page.next, left and left - len(page.items)
        if cursor is None:
            return


def _cell(value: Any) -> str:
    if isinstance(value, datetime):
        return f"{value.astimezone():%Y-%m-%d %H:%M:%S}"
    if isinstance(value, float):
        return f"{value:.4g}"
    if isinstance(value, Mapping):
        return ", ".join(f"{name}={_cell(each)}" for name, each in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    return "" if value is None else " ".join(printable(str(value)).split())


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)
