"""Chores that repeat."""

import logging
import threading
from collections.abc import Callable, Sequence

from newsloom.errors import NewsloomError

log = logging.getLogger(__name__)


def repeat(chores: Sequence[Callable[[], object]], seconds: float, stop: threading.Event) -> None:
    """One chore's failure stops neither the others nor its own next turn, and is logged once."""
    failures: dict[int, str] = {}
    while not stop.is_set():
        for number, chore in enumerate(chores):
            try:
                chore()
                failures.pop(number, None)
            except Exception as error:
                if failures.get(number) != str(error):
                    log.warning("%s", error, exc_info=not isinstance(error, NewsloomError))
                failures[number] = str(error)
        stop.wait(seconds)
