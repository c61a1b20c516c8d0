"""Turns what was submitted into jobs. Asking for the same work twice gives the same job."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from sqlalchemy import Connection, Row, func, select, update

from newsloom import __version__
from newsloom.db import arrivals, articles, artifacts, jobs, members, presence, rosters
from newsloom.db.members import Membership
from newsloom.db.portable import batches, lock_ids, now, upsert
from newsloom.db.tables.jobs import JobRow, RequestRow
from newsloom.domain import (
    MOST_ARTICLES_READ,
    Article,
    Job,
    JobKind,
    JobState,
    Options,
    ReadyStory,
    Step,
    Ticket,
    digest,
    story_id_for,
)
from newsloom.errors import ConflictError
from newsloom.settings import Settings


@dataclass(frozen=True)
class Order:
    """How a producer wants its stories summarised.

    A story's own summary is made with the installation's `standard` options. Other `options` give
    the producer a view beside it.
    """

    options: Options = field(default_factory=Options)
    interactive: bool = False
    # The configured encoders, and any writer. With others, the same story is new work.
    encoders: tuple[str, ...] = ()
    standard: Options = field(default_factory=Options)
    listed: bool = True

    @classmethod
    def of(cls, settings: Settings, options: Options | None = None, **more: bool) -> Self:
        standard, encoders = settings.options(), (settings.encoder, settings.multilingual_encoder)
        writer = (f"writer {settings.writer_model or ''}",) if settings.writer_url else ()
        return cls(options or standard, encoders=encoders + writer, standard=standard, **more)

    @classmethod
    def from_payload(cls, payload: dict[str, Any]) -> Self:
        order = payload["order"]
        options, standard = (Options(**order.get(name, {})) for name in ("options", "standard"))
        encoders = tuple(order["encoders"])
        return cls(options, order["interactive"], encoders, standard, order.get("listed", True))

    @cached_property
    def as_payload(self) -> dict[str, Any]:
        return asdict(self)

    def under(self, settings: Settings) -> Self:
        """With a worker's own settings, so that a producer's shell cannot change a live story."""
        standard = settings.options()
        options = standard if self.options == self.standard else self.options
        return replace(self, options=options, standard=standard)


class Aside(ReadyStory):
    """It is summarised for its caller, and leaves the story that has its id as it is."""


@dataclass(frozen=True)
class Accepted:
    """Every job asked for, in order, and those to publish once the transaction has committed."""

    jobs: list[str]
    tickets: list[Ticket]


def add_stories(connection: Connection, stories: Sequence[ReadyStory], order: Order) -> Accepted:
    stored = iter(articles.store(connection, (a for story in stories for a in story.documents)))
    given = [
        ready_membership(story.id, {next(stored): article for article in story.documents})
        for story in stories
    ]
    aside = [isinstance(story, Aside) for story in stories]
    own = [each for each, is_aside in zip(given, aside, strict=True) if not is_aside]
    saved = iter(members.save(connection, own, live=False, private=not order.listed))
    each_one = [
        each if is_aside else next(saved) for each, is_aside in zip(given, aside, strict=True)
    ]
    return add_summaries(connection, each_one, order)


def ready_membership(story: str, documents: Mapping[str, Article]) -> Membership:
    """`documents` are by revision. A repeated text is one source, and so is one outlet."""
    outlets: dict[str, str] = {}
    for article in documents.values():
        if words := article.text.strip() or article.title:
            outlets.setdefault(words, (article.source or "").casefold() or words)
    return Membership(
        story,
        tuple(documents),
        sources=len(set(outlets.values())),
        headlines=tuple(article.title for article in documents.values() if article.title),
        published=max(filter(None, (each.published for each in documents.values())), default=None),
    )


def add_groups(connection: Connection, stories: Sequence[Membership], order: Order) -> Accepted:
    """Save stories that were grouped among themselves, and summarise them.

    Their ids come from their articles' ids, which another day's file may use for other news.
    Anyone could guess those, so an unlisted story's id comes from its words too.
    """
    lock_ids(connection, (each.story for each in stories))
    held = members.holdings(connection, [each.story for each in stories])
    apart = [
        replace(each, story=story_id_for([each.story, each.fingerprint]))
        if not order.listed
        or (each.story in held and set(held[each.story].revisions) != set(each.revisions))
        else each
        for each in stories
    ]
    saved = members.save(connection, apart, live=False, private=not order.listed)
    return add_summaries(connection, saved, order)


def add_summaries(
    connection: Connection,
    stories: Sequence[Membership],
    order: Order,
    *,
    delay: float | None = None,
) -> Accepted:
    """Queue each saved story's summary. The job returned for it is the one with `order`'s options.

    With a `delay` in seconds, even 0, a job also takes in the changes that come before it starts,
    so that a burst of articles costs one summary, and a steady stream cannot put it off for ever.
    """
    epoch = artifacts.epoch(connection)
    for_everyone = replace(order, options=order.standard)
    asked: list[str] = []
    new: list[jobs.NewJob] = []
    beside: dict[str, str] = {}
    latest = {} if delay is None else _latest_jobs(connection, [each.story for each in stories])
    for story in stories:
        own = None
        if story.version:
            job = _summary_job(connection, story, order if story.private else for_everyone, epoch)
            own = _take_over(connection, job, latest.get(story.story)) or job.id
            if own == job.id:
                new.append(job)
        if own and (story.private or order == for_everyone):
            asked.append(own)
        else:
            new.append(view := _summary_job(connection, replace(story, version=0), order, epoch))
            asked.append(view.id)
            if own:
                beside[view.id] = own
    _renew_views(connection, [job.id for job in new if not job.payload["version"]])
    tickets = jobs.add(connection, new, delay=delay or 0)
    for view_id, own in beside.items():
        jobs.set_result(connection, view_id, {"beside": own})
    return Accepted(asked, tickets)


def under_way(
    connection: Connection, job_ids: Sequence[str], private_worker: bool
) -> dict[str, Job]:
    """By id, those of these jobs that have not ended, and that the running workers can finish.

    A private worker serves every stage, and is not listed among the others.
    """
    workers = [each for each in presence.running(connection) if not each.fault]
    served = {step for each in workers for step in each.queues}
    query = select(JobRow.id, JobRow.step, JobRow.steps)
    rows = connection.execute(query.where(JobRow.id.in_(job_ids), JobRow.finished.is_(None)))
    ids = [
        job
        for job, step, steps in rows
        if private_worker or served.issuperset(steps[steps.index(step) :])
    ]
    return {job.id: job for job in jobs.get(connection, ids)}


def add_grouping(
    connection: Connection, revisions: Sequence[str], order: Order, *, live: bool
) -> Accepted:
    """A job that groups stored articles: with the archive if `live`, else among themselves."""
    editions = arrivals.announce(connection, revisions) if live else None
    job = jobs.NewJob(
        id=digest(JobKind.GROUPING, sorted(revisions), editions, replace(order, interactive=False)),
        kind=JobKind.GROUPING,
        steps=(Step.GROUP,),
        payload={"revisions": list(revisions), "live": live, "order": order.as_payload},
        interactive=order.interactive,
    )
    # The archive or the models may have changed since it last ran, and running it again is safe.
    return Accepted([job.id], jobs.add(connection, [job], even_if_done=True))


def open_request(connection: Connection, key: str, fingerprint: str) -> list[str]:
    """Bind an idempotency key to this request, and return the jobs that it has made already."""
    row = {"key": key, "fingerprint": fingerprint, "created": now(connection), "job_ids": []}
    connection.execute(upsert(connection, RequestRow).on_conflict_do_nothing(), row)
    return repeated_request(connection, key, fingerprint)


def repeated_request(connection: Connection, key: str, fingerprint: str) -> list[str]:
    """The jobs that an idempotency key has made, which are none when it is new."""
    first = connection.execute(select(RequestRow).where(RequestRow.key == key)).first()
    # The fingerprints of an earlier release are blank.
    if first and first.fingerprint not in (fingerprint, ""):
        raise ConflictError(f"the idempotency key {key!r} was used for a different request")
    return first.job_ids if first else []


def close_request(connection: Connection, key: str, job_ids: list[str]) -> None:
    connection.execute(update(RequestRow).where(RequestRow.key == key).values(job_ids=job_ids))


def _renew_views(connection: Connection, views: Sequence[str]) -> None:
    """A view that is asked for again counts as new, so that pruning leaves it for its caller."""
    for batch in batches(views):
        # The concatenation keeps the planner on the index of ids.
        done = update(JobRow).where(JobRow.id.in_(batch), JobRow.state + "" == JobState.DONE)
        connection.execute(done.values(finished=now(connection)))


def _summary_job(
    connection: Connection, story: Membership, order: Order, epoch: int
) -> jobs.NewJob:
    """`epoch` and the release are part of the id: new models make a new summary.

    The job of version 0 makes a view.
    """
    recipe = (order.options, order.encoders, epoch, __version__)
    named: dict[str, Any] = {"revisions": sorted(story.revisions)}
    if len(story.revisions) > MOST_ARTICLES_READ:
        roster = rosters.record(connection, story.story, story.revisions)
        named = {"revisions": [], "roster": roster}
    return jobs.NewJob(
        id=digest(story.story, story.version, story.fingerprint, recipe),
        kind=JobKind.SUMMARY,
        steps=tuple(map(Step, order.options.stages)),
        payload={
            **named,
            "version": story.version,
            "recipe": digest(recipe),
            "order": order.as_payload,
        },
        story=story.story,
        interactive=order.interactive,
    )


def _latest_jobs(
    connection: Connection, stories: Sequence[str]
) -> dict[str, Row[*tuple[Any, ...]]]:
    """By story, the last job for its own summary, locked."""
    numbers = select(func.max(JobRow.number)).group_by(JobRow.story_id)
    numbers = numbers.where(JobRow.payload["version"].as_integer() > 0)
    query = select(JobRow.story_id, JobRow.id, JobRow.state, JobRow.step, JobRow.payload)
    return {
        row.story_id: row
        for batch in batches(stories)
        for row in connection.execute(
            query.where(
                JobRow.number.in_(numbers.where(JobRow.story_id.in_(batch)))
            ).with_for_update(of=JobRow)
        )
    }


def _take_over(
    connection: Connection, job: jobs.NewJob, earlier: Row[*tuple[Any, ...]] | None
) -> str | None:
    """The id of the `earlier` job if it does this work: it has it, or has not yet started."""
    if not earlier or earlier.payload["recipe"] != job.payload["recipe"]:
        return None
    if earlier.state in (JobState.FAILED, JobState.CANCELLED):
        return None
    if (earlier.state, earlier.step) != (JobState.QUEUED, job.steps[0]):
        return earlier.id if earlier.payload["version"] == job.payload["version"] else None
    changes: dict[str, Any] = {"payload": job.payload}
    if job.interactive:
        due = now(connection)
        changes |= {"interactive": True, "urgent": True, "ready": due, "reminder": due}
    connection.execute(update(JobRow).where(JobRow.id == earlier.id).values(changes))
    return earlier.id
