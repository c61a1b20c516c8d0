"""Commit, then publish."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

from sqlalchemy import Connection

from newsloom.db import arrivals, articles, intake, jobs
from newsloom.db.intake import Order
from newsloom.domain import (
    MAX_ID_CHARS,
    MAX_LOOSE_ARTICLES,
    MAX_STORY_ARTICLES,
    Article,
    Grouping,
    Options,
    ReadyStory,
    digest,
)
from newsloom.errors import BacklogFullError, ConflictError, InputError, TooLargeError
from newsloom.services.admission import Admission, Gathered, Item
from newsloom.services.backend import Backend
from newsloom.services.inputs import as_one_story

# Each transaction is short, and a long input is never all in memory.
_BATCH_ITEMS = 200
_BATCH_CHARS = 5_000_000
_LIVE_BATCH = 2_000
# More than a person waits for. It would only become a second backlog.
_MOST_INTERACTIVE = 20


class _Stored(NamedTuple):
    """What one transaction did. `loose` are the revisions that still have no job."""

    accepted: list[intake.Accepted]
    loose: list[str]
    refused: list[ConflictError]


def submit(
    backend: Backend,
    items: Iterable[Item],
    options: Options,
    *,
    grouping: Grouping = Grouping.AUTO,
    live: bool = True,
    listed: bool = True,
    replace: bool = False,
    interactive: bool = False,
    key: str | None = None,
    refuse: Callable[[ConflictError], None] | None = None,
) -> list[str]:
    """Store cleaned articles and return the ids of their jobs.

    Loose articles join the stored stories if `live` and `listed`, and are otherwise grouped among
    themselves. An item that would replace other news is passed to `refuse`; without that, it
    raises `ConflictError` before anything is stored.
    """
    database, settings = backend.database, backend.settings
    if key is not None:
        if not 0 < len(key) <= MAX_ID_CHARS or not key.isprintable():
            raise InputError(f"an idempotency key is 1 to {MAX_ID_CHARS} printable characters")
        items = list(items)
        fingerprint = digest(items, options, grouping, listed)
        if earlier := database.read(intake.repeated_request, key, fingerprint):
            return earlier
    limit = settings.max_backlog
    database.read(jobs.check_room, limit)

    live = live and listed
    admission = Admission(live, listed, replace)
    given = _as_stories(items, grouping, live, listed)
    if refuse is None:
        whole = list(given)
        if refused := database.read(admission.sift, whole).refused:
            raise refused[0]
        database.read(jobs.check_room, limit, len(whole))
        given = iter(whole)
    if key is not None and (earlier := database.write(intake.open_request, key, fingerprint)):
        return earlier

    first = list(islice(given, _MOST_INTERACTIVE + 1))
    interactive = interactive and len(first) <= _MOST_INTERACTIVE
    order = Order.of(settings, options, interactive=interactive, listed=listed)
    ids: list[str] = []
    loose: list[str] = []

    def store(connection: Connection, batch: list[Item], is_last: bool) -> _Stored:
        """An id is checked and taken in one transaction, or two producers could both take it."""
        admitted, refused = admission.reserve(connection, batch)
        if refused and refuse is None:
            raise refused[0]
        accepted = []
        if stories := [item for item in admitted if isinstance(item, ReadyStory)]:
            jobs.check_room(connection, limit, len(stories))
            accepted.append(intake.add_stories(connection, stories, order))
        new = articles.store(connection, [item for item in admitted if isinstance(item, Article)])
        if len(waiting := loose + new) > MAX_LOOSE_ARTICLES:
            raise TooLargeError(
                f"over {MAX_LOOSE_ARTICLES:,} loose articles cannot be grouped at once; "
                "use `newsloom submit`, or --each"
            )
        is_full = live and len(waiting) >= min(_LIVE_BATCH, limit - _BATCH_ITEMS)
        if waiting and (is_last or is_full):
            # A loose article counts as a job, since it may become a story of its own.
            jobs.check_room(connection, limit, len(waiting))
            accepted.append(intake.add_grouping(connection, waiting, order, live=live))
            waiting = []
        elif live:
            arrivals.announce(connection, new)
        return _Stored(accepted, waiting, refused)

    batches = _batches(chain(first, given), min(_BATCH_ITEMS, limit))
    for batch, following in pairwise(chain(batches, [list[Item]()])):
        try:
            accepted, loose, refused = database.write(store, batch, not following)
        except (BacklogFullError, ConflictError) as error:
            kept = (
                f". The first {len(ids):,} jobs were accepted, and are not repeated if sent again"
            )
            raise type(error)(f"{error}{kept if ids else ''}") from None
        for each in accepted:
            ids.extend(each.jobs)
            backend.dispatcher.publish(each.tickets)
        if refuse:
            for conflict in refused:
                refuse(conflict)
    if key is not None:
        database.write(intake.close_request, key, ids)
    return ids


def _as_stories(
    items: Iterable[Item], grouping: Grouping, live: bool, listed: bool
) -> Iterator[Item]:
    """Leaves loose only the articles that a worker has to group."""
    held: list[Article] = []
    passed = 0
    for item in items:
        if isinstance(item, ReadyStory):
            yield item
        elif grouping is Grouping.EACH:
            yield ReadyStory(item.id, (item,))
        elif grouping is Grouping.ONE_STORY:
            held.append(item)
            if len(held) > MAX_STORY_ARTICLES:
                break  # It is refused below, without reading the rest.
        elif live or passed or held:
            yield from (*held, item)
            held, passed = [], passed + 1
        else:
            held.append(item)  # If it stays the only one, there is nothing to group.
    if held:
        story = as_one_story(held, listed=listed)
        yield Gathered(story.id, story.documents)


def _batches(items: Iterable[Item], size: int = _BATCH_ITEMS) -> Iterator[list[Item]]:
    batch: list[Item] = []
    chars = 0
    for item in items:
        batch.append(item)
        documents = item.documents if isinstance(item, ReadyStory) else (item,)
        chars += sum(len(document.text) for document in documents)
        if len(batch) == size or chars >= _BATCH_CHARS:
            yield batch
            batch, chars = [], 0
    if batch:
        yield batch
