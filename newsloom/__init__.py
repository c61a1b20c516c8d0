"""Short, sourced summaries of news stories."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from newsloom.domain import (
    Article,
    Filter,
    Job,
    Match,
    Page,
    ReadyStory,
    Sentence,
    Span,
    Story,
    Summary,
)
from newsloom.errors import NewsloomError

if TYPE_CHECKING:
    from newsloom.client import Client
    from newsloom.services.direct import summarize

__version__ = "0.3.1"
__all__ = [
    "Article",
    "Client",
    "Filter",
    "Job",
    "Match",
    "NewsloomError",
    "Page",
    "ReadyStory",
    "Sentence",
    "Span",
    "Story",
    "Summary",
    "summarize",
]

# Loaded on first use, so that importing one layer does not import them all.
_LAZY = {"Client": "newsloom.client", "summarize": "newsloom.services.direct"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'newsloom' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
