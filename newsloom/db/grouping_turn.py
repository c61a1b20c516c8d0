"""One job at a time changes the live stories, or two could each found a story for one event.

A transaction's lock would stop every other writer while a large batch is judged. The turn does
not, and it ends with the job's lease, so a worker that dies keeps it no longer than its job.

A holder whose result says that it `gives_way` lends the turn to one interactive job after another.
It can still store what it decides, as long as they only add articles, which they note with it.
"""

from collections.abc import Collection

from sqlalchemy import Connection, delete, insert, select

from newsloom.db import jobs
from newsloom.db.leases import Claim
from newsloom.db.portable import lock
from newsloom.db.tables.grouping import TurnRow
from newsloom.db.tables.jobs import JobRow

_HOLDERS = select(JobRow.id, JobRow.result).join_from(
    TurnRow, JobRow, (JobRow.id == TurnRow.job_id) & (JobRow.token == TurnRow.token)
)


def is_free(connection: Connection, *, urgently: bool = False) -> bool:
    holders = connection.execute(_HOLDERS).all()
    return all(urgently and each.result.get("gives_way") for each in holders)


def take(connection: Connection, claim: Claim) -> bool:
    lock(connection, "grouping")
    if not is_free(connection, urgently=claim.interactive):
        return False
    lenders = connection.scalars(_HOLDERS).all()
    connection.execute(delete(TurnRow).where(TurnRow.job_id.not_in(lenders)))
    connection.execute(insert(TurnRow).values(job_id=claim.job, token=claim.token))
    return True


def end(connection: Connection, claim: Claim) -> bool:
    """Whether the job still had the turn. If so, this transaction may store what it decided."""
    lock(connection, "grouping")
    ours = delete(TurnRow).where(TurnRow.job_id == claim.job, TurnRow.token == claim.token)
    return connection.execute(ours).rowcount > 0


def hand_back(connection: Connection, added: Collection[str]) -> bool:
    """After `end`: whether the turn was on loan. If so, its lender learns of these revisions."""
    if lender := connection.execute(_HOLDERS).first():
        noted = [*lender.result.get("added", ()), *added]
        jobs.set_result(connection, lender.id, lender.result | {"added": noted})
    return lender is not None


def recall(connection: Connection, claim: Claim) -> list[str] | None:
    """Lend no more. Return the revisions that others added, or None while one is still at it."""
    lock(connection, "grouping")
    holders = dict(connection.execute(_HOLDERS).all())
    if claim.job not in holders:
        return []
    added = holders[claim.job].get("added", [])
    jobs.set_result(connection, claim.job, {"added": added})
    return added if len(holders) == 1 else None


def revoke(connection: Connection) -> None:
    """Make the holder decide again, because this transaction changes what it has read."""
    lock(connection, "grouping")
    connection.execute(delete(TurnRow))
