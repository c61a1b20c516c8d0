"""Turns what was submitted into jobs. Asking for the same work twice gives the same job."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from sqlalchemy import Connection, select, update

from newsloom import __version__
from newsloom.db import arrivals, articles, artifacts, jobs, members
from newsloom.db.members import Membership
from newsloom.db.portable import now, upsert
from newsloom.db.tables.jobs import JobRow, RequestRow
from newsloom.domain import JobKind, JobState, Options, ReadyStory, Step, Ticket, digest
from newsloom.errors import ConflictError


@dataclass(frozen=True)
class Order:
    """How a producer wants its stories summarised."""

    options: Options = field(default_factory=Options)
    interactive: bool = False
    # The configured encoders. With others, the same story is new work.
    encoders: tuple[str, ...] = ()

    @classmethod
    def from_payload(cls, payload: dict[str, Any]) -> Self:
        order = payload["order"]
        return cls(Options(**order["options"]), order["interactive"], tuple(order["encoders"]))


@dataclass(frozen=True)
class Accepted:
    """Every job asked for, in order, and those to publish once the transaction has committed."""

    jobs: list[str]
    tickets: list[Ticket]


def add_stories(connection: Connection, stories: Sequence[ReadyStory], order: Order) -> Accepted:
    stored = iter(articles.store(connection, (a for story in stories for a in story.documents)))
    given = [
        Membership(
            story.id,
            tuple(next(stored) for _ in story.documents),
            sources=len({article.text.strip() for article in story.documents} - {""}),
            headlines=tuple(article.title for article in story.documents if article.title),
            published=max(filter(None, (a.published for a in story.documents)), default=None),
        )
        for story in stories
    ]
    return add_summaries(connection, members.save(connection, given, live=False), order)


def add_summaries(
    connection: Connection,
    stories: Sequence[Membership],
    order: Order,
    *,
    delay: float | None = None,
) -> Accepted:
    """One job for each saved story.

    With a `delay` in seconds, even 0, a job also takes in the changes that come before it starts,
    so that a burst of articles costs one summary, and a steady stream cannot put it off for ever.
    """
    epoch = artifacts.epoch(connection)
    wanted = [_summary_job(story, order, epoch) for story in stories]
    ids = [job.id if delay is None else _take_over(connection, job) or job.id for job in wanted]
    new = [job for job, job_id in zip(wanted, ids, strict=True) if job.id == job_id]
    return Accepted(ids, jobs.add(connection, new, delay=delay or 0))


def add_grouping(
    connection: Connection, revisions: Sequence[str], order: Order, *, live: bool
) -> Accepted:
    """A job that groups stored articles: with the archive if `live`, else among themselves."""
    editions = arrivals.announce(connection, revisions) if live else None
    job = jobs.NewJob(
        id=digest(JobKind.GROUPING, sorted(revisions), editions, order.options, order.encoders),
        kind=JobKind.GROUPING,
        steps=(Step.GROUP,),
        payload={"revisions": list(revisions), "live": live, "order": asdict(order)},
        interactive=order.interactive,
    )
    # The archive or the models may have changed since it last ran, and running it again is safe.
    return Accepted([job.id], jobs.add(connection, [job], even_if_done=True))


def open_request(connection: Connection, key: str, fingerprint: str) -> list[str]:
    """The jobs that an idempotency key has made, which are none when it is new."""
    row = {"key": key, "fingerprint": fingerprint, "created": now(connection), "job_ids": []}
    connection.execute(upsert(connection, RequestRow).on_conflict_do_nothing(), row)
    first = connection.execute(select(RequestRow).where(RequestRow.key == key)).one()
    if first.fingerprint != fingerprint:
        raise ConflictError(f"the idempotency key {key!r} was used for a different request")
    return first.job_ids


def close_request(connection: Connection, key: str, job_ids: list[str]) -> None:
    connection.execute(update(RequestRow).where(RequestRow.key == key).values(job_ids=job_ids))


def _summary_job(story: Membership, order: Order, epoch: int) -> jobs.NewJob:
    """`epoch` and the release are part of the id: new models make a new summary."""
    recipe = (order.options, order.encoders, epoch, __version__)
    return jobs.NewJob(
        id=digest(story.story, story.version, story.fingerprint, recipe),
        kind=JobKind.SUMMARY,
        steps=tuple(map(Step, order.options.stages)),
        payload={
            "revisions": sorted(story.revisions),
            "version": story.version,
            "recipe": digest(recipe),
            "order": asdict(order),
        },
        story=story.story,
        interactive=order.interactive,
    )


def _take_over(connection: Connection, job: jobs.NewJob) -> str | None:
    """The id of the story's job that does this work: one that has it, or one not yet started."""
    earlier = connection.execute(
        select(JobRow.id, JobRow.state, JobRow.step, JobRow.payload)
        .where(JobRow.story_id == job.story, JobRow.kind == JobKind.SUMMARY)
        .order_by(JobRow.number.desc())
        .limit(1)
        .with_for_update()
    ).first()
    if not earlier or earlier.payload["recipe"] != job.payload["recipe"]:
        return None
    # Version 0 is another producer's set of articles under this story's id.
    if earlier.state in (JobState.FAILED, JobState.CANCELLED) or not earlier.payload["version"]:
        return None
    if (earlier.state, earlier.step) != (JobState.QUEUED, job.steps[0]):
        return earlier.id if earlier.payload["version"] == job.payload["version"] else None
    changes: dict[str, Any] = {"payload": job.payload}
    if job.interactive:
        due = now(connection)
        changes |= {"interactive": True, "urgent": True, "ready": due, "reminder": due}
    connection.execute(update(JobRow).where(JobRow.id == earlier.id).values(changes))
    return earlier.id
