"""What goes to standard error: progress, messages and complaints."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from newsloom.domain import Item
from newsloom.errors import NewsloomError

if TYPE_CHECKING:
    from rich.progress import Progress

_PROGRESS = "newsloom.progress"
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """An article must not be able to steer the terminal that shows it."""
    return _CONTROL.sub(" ", text)


def say(message: object) -> None:
    print(printable(str(message)), file=sys.stderr, flush=True)


def complain(error: NewsloomError) -> None:
    say(f"newsloom: {' '.join(str(error).split())}")


class Faults:
    """Reports each bad record as it comes, and fails the command once the others are done."""

    def __init__(self) -> None:
        self.count = 0

    def add(self, error: NewsloomError) -> None:
        self.count += 1
        complain(error)

    def sift(self, items: Iterable[Item | NewsloomError]) -> Iterator[Item]:
        for item in items:
            if isinstance(item, NewsloomError):
                self.add(item)
            else:
                yield item

    def exit_if_any(self) -> None:
        if self.count:
            raise typer.Exit(1)


class Bar:
    def __init__(self, progress: "Progress | None", description: str) -> None:
        self._progress = progress
        self._description = description
        self._task = progress.add_task(description, total=None) if progress else None

    def show(self, done: float, total: float | None, description: str | None = None) -> None:
        if self._progress and self._task is not None:
            self._progress.update(self._task, completed=done, total=total, description=description)
            self._progress.refresh()

    def interrupt(self, activity: str) -> None:
        """Say what the work is waiting for or, given nothing, that it goes on."""
        if self._progress and self._task is not None:
            description = activity or self._description
            self._progress.update(self._task, description=description, refresh=True)


_shown: list[Bar] = []


@contextmanager
def progress_bar(description: str) -> Iterator[Bar]:
    """Shown only on a terminal. It is drawn by `show`, since a thread would not survive a fork."""
    if not sys.stderr.isatty():
        yield Bar(None, description)
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True, soft_wrap=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as display:
        _shown.append(Bar(display, description))
        try:
            yield _shown[-1]
        finally:
            _shown.pop()


class _Plain(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.name != _PROGRESS:
            say(self.format(record))
        elif _shown:
            _shown[-1].interrupt(record.getMessage())


def log_plainly() -> None:
    logging.basicConfig(format="%(message)s", handlers=[_Plain()])
    logging.getLogger("newsloom").setLevel(logging.INFO)
    logging.getLogger(_PROGRESS).setLevel(logging.DEBUG)
