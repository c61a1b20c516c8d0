"""One poll of one feed, on a worker or in a command's own process."""

import logging
import threading
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import timedelta
from functools import partial
from http import HTTPStatus
from operator import attrgetter
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from newsloom.db import arrivals, articles, feed_entries, feed_polls, intake, jobs, takedowns
from newsloom.db.feed_entries import KnownEntry
from newsloom.db.feed_polls import Poll
from newsloom.db.feeds import Address
from newsloom.db.portable import batches
from newsloom.domain import MAX_ID_CHARS, Article
from newsloom.errors import InputError, LeaseLostError, NewsloomError, TooLargeError
from newsloom.ingest.browser import Browser
from newsloom.ingest.cleaning import clean_line
from newsloom.ingest.discovery import advertised_feed
from newsloom.ingest.entries import Entry, ParsedFeed
from newsloom.ingest.feed_formats import Limit
from newsloom.ingest.feeds import parse_feed
from newsloom.ingest.fetching import Caller, FetchError, Response, StatusError, fetch
from newsloom.ingest.identity import Marks, marks_of, recognise
from newsloom.ingest.links import address_parts, host_of
from newsloom.ingest.page_links import forwarding_address
from newsloom.ingest.sources import MAX_MARKUP_CHARS
from newsloom.services import feed_changes, feed_filters
from newsloom.services.backend import Backend
from newsloom.services.feed_changes import Change
from newsloom.services.feed_pages import Pages, is_recent

log = logging.getLogger(__name__)

# For one poll's pages. The teasers that it does not reach are stored, and completed soon after.
PAGE_SECONDS = 60
_SOON = timedelta(minutes=1)
# How many pages one poll asks for again. The others wait for the next.
LOOKS_PER_POLL = 50
# If more entries change their times at once, the feed may just stamp them with its clock.
_FEW_EDITS = 3
_LONGEST_BACK_OFF = timedelta(hours=12)
_GROUPING_BATCH = 2_000

# What one poll reads of a feed that lists its whole archive, and the processor time that it gets.
MAX_ENTRIES = 2_000
MAX_CHARS = 5_000_000
PARSE_SECONDS = 60
# Threads share one interpreter, so parsing large feeds side by side costs memory and saves no time.
_LARGE_BYTES = 2_000_000
_ONE_LARGE_FEED = threading.Lock()


class _PausedError(FetchError):
    """The host has asked for a pause, which is not over."""


@dataclass
class PollOutcome:
    """How many articles a poll added and edited, and the jobs that will put them into stories."""

    new: int = 0
    edited: int = 0
    jobs: list[str] = field(default_factory=list)


def run_poll(backend: Backend, poll: Poll) -> PollOutcome:
    """Whatever goes wrong is recorded on the feed, and nothing of a failed poll is stored."""
    try:
        try:
            with _renewing(backend, poll):
                return _Poller(backend, poll).run()
        except LeaseLostError:
            raise
        except Exception as error:
            backend.database.write(_record_failure, poll, error)
    except LeaseLostError as error:
        log.info("%s", error, extra={"feed": poll.feed})
    return PollOutcome()


@contextmanager
def _renewing(backend: Backend, poll: Poll) -> Iterator[None]:
    """Hold the lease while the poll runs, so that a slow one is not started a second time."""
    ended = threading.Event()

    def renew() -> None:
        while not ended.wait(feed_polls.LEASE.total_seconds() / 4):
            # The poll's own next write reports a lost lease or database.
            with suppress(NewsloomError):
                backend.database.write(feed_polls.renew, poll)

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def back_off(every: int, failures: int) -> timedelta:
    """The usual interval after one failure, and twice as long after each one more."""
    usual = timedelta(seconds=every)
    return max(usual, min(usual * 2 ** min(failures - 1, 20), _LONGEST_BACK_OFF))


class _Poller:
    def __init__(self, backend: Backend, poll: Poll) -> None:
        self._backend, self._database, self._poll = backend, backend.database, poll
        settings, caller = backend.settings, Caller(poll.user_agent, poll.headers_url, poll.headers)
        self._fetch = partial(
            fetch, allowed_hosts=settings.allowed_hosts, proxy=settings.proxy, caller=caller
        )
        self._browser = Browser(settings.allowed_hosts, settings.proxy, caller, self._check_pause)
        self._wait = timedelta(seconds=poll.every)
        self._deadline = 0.0

    def run(self) -> PollOutcome:
        poll, database = self._poll, self._database
        database.read(jobs.check_room, self._backend.settings.max_backlog)
        response, feed = self._download()
        has_work = feed or database.read(feed_entries.wants_pages, poll.feed, poll.started)
        known = database.read(feed_entries.of_feed, poll.feed) if has_work else {}
        pages = Pages(self._backend, self._browser, known, poll.started)
        entries = feed_filters.wanted(feed.entries if feed else (), poll.mute, poll.keep)
        changes, listed, rivals = self._compare(entries, known)
        self._deadline = time.monotonic() + PAGE_SECONDS
        changes = self._with_pages(pages, database.read(_not_taken_down, changes, known))
        changes = [
            feed_changes.kept_apart(each, *rivals[each.article.id], poll.feed, poll.started)
            if each.article.id in rivals
            else each
            for each in changes
        ]
        looked_at, outdated = self._look_again(pages, changes, known)
        changes += looked_at
        revised = [
            change.article
            for change in changes
            if change.article.id not in known
            or known[change.article.id].revision != articles.revision_of(change.article)
        ]
        new = sum(article.id not in known for article in revised)
        order = intake.Order.of(self._backend.settings)

        def store(connection: Connection) -> list[intake.Accepted]:
            if response.permanent_url != poll.url and len(response.permanent_url) <= MAX_ID_CHARS:
                feed_polls.move(connection, poll, Address(*address_parts(response.permanent_url)))
            feed_polls.succeed(connection, poll, self._wait, new, **self._learned(response, feed))
            # An article may have been taken down while its page was fetched.
            kept = _not_taken_down(connection, changes, known)
            feed_entries.stop_looking(connection, poll.feed, outdated)
            feed_entries.save(connection, poll.feed, [change.known for change in kept])
            if feed:
                feed_entries.keep_recent(connection, poll.feed, listed)
            kept_ids = {change.article.id for change in kept}
            fresh = articles.store(connection, [a for a in revised if a.id in kept_ids])
            # The feed will not list these as new again, so they are offered until they are placed.
            again = sorted(set(feed_entries.ungrouped(connection, poll.feed)) - set(fresh))
            accepted = []
            for batch in (*batches(fresh, _GROUPING_BATCH), *batches(again, _GROUPING_BATCH)):
                accepted.append(intake.add_grouping(connection, batch, order, live=True))
                feed_entries.note_job(connection, poll.feed, batch, accepted[-1].jobs[0])
            return accepted

        outcome = PollOutcome(new, len(revised) - new)
        for accepted in database.write(store):
            outcome.jobs += accepted.jobs
            self._backend.dispatcher.publish(accepted.tickets)
        return outcome

    def _download(self) -> tuple[Response, ParsedFeed | None]:
        """The feed is None if it has not changed. A site's address leads to the feed it names."""
        poll = self._poll
        response = self._fetch(poll.url, etag=poll.etag, modified=poll.modified)
        if response.unchanged:
            return response, None
        with _turn_to_read(response):
            page = response.page()
        if page:
            address = advertised_feed(page, response.url) or forwarding_address(page, response.url)
            if poll.succeeded or not (address and self._may_request(address)):
                raise InputError("is a web page, not a feed")
            response = self._fetch(address)
        with _turn_to_read(response):
            return response, self._parse(response)

    def _parse(self, response: Response) -> ParsedFeed:
        deadline = time.thread_time() + PARSE_SECONDS

        def check_time() -> None:
            if time.thread_time() > deadline:
                raise TooLargeError(f"takes more than {PARSE_SECONDS} seconds to read")

        with response.open() as source:
            text = source.read(MAX_MARKUP_CHARS)
        limit, zone = Limit(MAX_ENTRIES, MAX_CHARS, check_time), ZoneInfo(self._poll.timezone)
        return parse_feed(text, response.url, zone, outlet=self._poll.title, limit=limit)

    def _compare(
        self, entries: Sequence[Entry], known: dict[str, KnownEntry]
    ) -> tuple[list[Change], list[str], dict[str, tuple[Entry, Article]]]:
        """What differs from the last poll, and the article id of every entry.

        Last, by id, each entry that would replace a stored article, with that article.
        """
        poll = self._poll
        marks = list(map(marks_of, entries))
        ids = recognise(marks, {id: Marks(**each.marks) for id, each in known.items()})
        edited = {
            id for id, m in zip(ids, marks, strict=True) if id and asdict(m) != known[id].marks
        }
        wanted = [each for id, each in known.items() if id in edited or each.page_tries]
        stored = self._database.read(feed_entries.stored_articles, wanted)

        used = {*known, *(each.marks["link"] for each in known.values())}
        links = [m.link for id, m in zip(ids, marks, strict=True) if not id and m.link]
        free = {link for link in links if link not in used}
        if free:
            free = self._database.write(feed_entries.reserve_links, poll.host, list(free))
        # Another feed of the host may have given the link before.
        replaced = stored | (self._database.read(arrivals.articles, list(free)) if free else {})

        changes, listed, rivals = {}, [], {}
        for entry, mark, id in zip(entries, marks, ids, strict=True):
            if id is None:
                id = feed_changes.new_id(mark, poll.feed, free)
                changes[id] = feed_changes.first_version(entry, mark, id, poll.started)
            elif id in edited:
                changes[id] = feed_changes.next_version(
                    entry, mark, known[id], stored.get(id), trust_time=len(edited) <= _FEW_EDITS
                )
            if id in changes and id in replaced:
                rivals[id] = entry, replaced[id]
            listed.append(id)
        owed = [feed_changes.as_stored(known[id], stored[id]) for id in stored if id not in changes]
        return [*changes.values(), *owed], listed, rivals

    def _with_pages(self, pages: Pages, changes: list[Change]) -> list[Change]:
        if not self._poll.full_text:
            return [replace(change, page_tries=0, look_at=None) for change in changes]
        completed = []
        for change in changes:
            if change.page_tries and time.monotonic() < self._deadline:
                completed += self._with_page(pages, change)
                continue
            if change.page_tries:
                self._wait = min(self._wait, _SOON)
            completed.append(change)
        return completed

    def _with_page(self, pages: Pages, change: Change) -> list[Change]:
        try:
            return pages.read(change)
        except _PausedError:
            return [change]
        except InputError as error:
            self._database.write(_pause_if_asked, host_of(change.article.url or ""), error)
            return [replace(change, page_tries=change.page_tries - 1 if _may_pass(error) else 0)]

    def _look_again(
        self, pages: Pages, changes: Sequence[Change], known: dict[str, KnownEntry]
    ) -> tuple[list[Change], set[str]]:
        """What the looks that are due have found, and the ids of the articles that need no more."""
        poll, changed = self._poll, {each.article.id for each in changes}
        # A link that a newer article has taken no longer shows the older one.
        taken = {each.marks.link for each in changes if each.article.id not in known}
        watched = [each for id, each in known.items() if each.look_at and id not in changed]
        outdated = {e.article_id for e in watched if e.marks["link"] in taken or not poll.full_text}
        due = [
            e
            for e in watched
            if e.look_at and e.look_at <= poll.started and e.article_id not in outdated
        ]
        stored = self._database.read(feed_entries.stored_articles, due) if due else {}
        outdated.update(
            each.article_id
            for each in due
            if each.article_id not in stored or not is_recent(stored[each.article_id], poll.started)
        )
        due = sorted((e for e in due if e.article_id not in outdated), key=attrgetter("look_at"))
        found: list[Change] = []
        for each in due[:LOOKS_PER_POLL]:
            if time.monotonic() < self._deadline:
                found += self._look(pages, feed_changes.as_stored(each, stored[each.article_id]))
        return found, outdated

    def _look(self, pages: Pages, change: Change) -> list[Change]:
        try:
            return pages.look_again(change)
        except _PausedError:
            return []
        except InputError as error:
            self._database.write(_pause_if_asked, host_of(change.page["url"]), error)
            return [pages.put_off(change) if _may_pass(error) else replace(change, look_at=None)]

    def _check_pause(self, url: str) -> None:
        if not self._may_request(url):
            raise _PausedError

    def _may_request(self, url: str) -> bool:
        return self._database.write(feed_polls.may_request, self._poll, host_of(url))

    def _learned(self, response: Response, feed: ParsedFeed | None) -> dict[str, str | None]:
        etag, modified = response.validators
        if feed is None:
            kept = {"etag": etag or self._poll.etag, "modified": modified or self._poll.modified}
            return kept | {"error": None}
        learned: dict[str, str | None] = {} if self._poll.title else {"title": feed.title}
        if feed.faults:
            # Asked for in full again, since the next copy may be whole.
            return learned | {"etag": None, "modified": None, "error": str(feed.faults[0])}
        warning = None
        if feed.left_out:
            warning = f"is very long, so its {feed.left_out:,} oldest entries were not read"
            log.warning("%s", warning, extra={"feed": self._poll.feed})
        return learned | {"etag": etag, "modified": modified, "error": warning}


def _turn_to_read(response: Response) -> AbstractContextManager[object]:
    return _ONE_LARGE_FEED if len(response.body) > _LARGE_BYTES else nullcontext()


def _not_taken_down(
    connection: Connection, changes: list[Change], known: Collection[str]
) -> list[Change]:
    """Another host's feed gives the same link another id, so the link counts too.

    It does not if this feed has used it for an earlier article, as for each day's briefing.
    """
    names = [{change.article.id} for change in changes]
    for change, own in zip(changes, names, strict=True):
        if change.marks.link and change.marks.link not in known:
            own.add(change.marks.link)
    barred = takedowns.among(connection, sorted(set().union(*names)))
    return [change for change, own in zip(changes, names, strict=True) if barred.isdisjoint(own)]


def _may_pass(error: Exception) -> bool:
    return isinstance(error, FetchError) and error.may_pass


def _pause_if_asked(connection: Connection, host: str, error: Exception) -> timedelta | None:
    if not (isinstance(error, StatusError) and _may_pass(error)):
        return None
    length = error.retry_after
    if length is None and error.status == HTTPStatus.TOO_MANY_REQUESTS:
        length = _SOON
    if length:
        feed_polls.pause(connection, host, length)
    return length


def _record_failure(connection: Connection, poll: Poll, error: Exception) -> None:
    cause = str(error)
    if not isinstance(error, NewsloomError):
        cause = f"{type(error).__name__}: {error}"
        log.error("%s", cause, exc_info=error, extra={"feed": poll.feed})
    asked = _pause_if_asked(connection, poll.host, error) or timedelta()
    wait = max(asked, back_off(poll.every, poll.failures + 1))
    gone = isinstance(error, StatusError) and error.status == HTTPStatus.GONE
    feed_polls.fail(connection, poll, clean_line(cause)[:500], None if gone else wait)
