"""Loose articles become stories, and each story that changed gets a job."""

import time
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, partial

from sqlalchemy import Connection

from newsloom.db import analyses, arrivals, grouping, grouping_turn, intake, jobs, leases, members
from newsloom.db.leases import Claim
from newsloom.domain import Ticket
from newsloom.models.grouping.placing import Group, place
from newsloom.services.grouping import Arrival, SqlArchive, group_alone, read_arrivals
from newsloom.tasks.context import WorkerContext
from newsloom.tasks.leased import JobByJob, Store, give_way
from newsloom.watchdog import time_limit

_TURN_POLL_SECONDS = 0.02
# A job with more articles lends its turn to interactive ones. Some of those make it decide again,
# so it does that only a few times.
_QUICKLY_DECIDED = 200
_MOST_WAYS_GIVEN = 2
# Articles read between pauses. A CPU encodes one at a time anyway, and a GPU needs a batch.
READ_AT_ONCE = {"cpu": 24, "cuda": 160}


class Groupings(JobByJob):
    """The articles of all its jobs are read together, and each job then decides by itself."""

    def prepare(self, claim: Claim) -> Store:
        read, faults = self._arrivals
        given = self._given[claim.job]
        read = {revision: each for revision, each in read.items() if revision in given}
        faults = {revision: each for revision, each in faults.items() if revision in given}
        _fail_if_all(faults, claim)
        decide = _join_archive if claim.payload["live"] else _group_alone
        return decide(self.context, claim, read, faults)

    @cached_property
    def _given(self) -> dict[str, set[str]]:
        """By job, the revisions that it has to read."""
        given = {}
        for claim in self.claims:
            revisions = claim.payload["revisions"]
            if claim.payload["live"]:
                revisions = self.context.backend.database.read(_unplaced, revisions)[0].values()
            given[claim.job] = set(revisions)
        return given

    @cached_property
    def _arrivals(self) -> tuple[dict[str, Arrival], dict[str, Exception]]:
        context, revisions = self.context, set().union(*self._given.values())
        judges, pause = context.pipeline.event_judges(), partial(give_way, context, self.claims[0])
        at_once = READ_AT_ONCE[context.pipeline.runtime.device]
        return read_arrivals(context.backend.database, revisions, judges, pause, at_once)


def _group_alone(
    context: WorkerContext, claim: Claim, read: dict[str, Arrival], faults: dict[str, Exception]
) -> Store:
    stories = group_alone(read.values(), context.pipeline.event_judges())

    def store(connection: Connection) -> list[Ticket]:
        _store_analyses(connection, read.values())
        accepted = intake.add_groups(connection, stories, intake.Order.from_payload(claim.payload))
        accepted = _with_job_for(connection, claim, faults, accepted)
        jobs.set_result(connection, claim.job, {"jobs": accepted.jobs})
        return accepted.tickets

    return store


def _join_archive(
    context: WorkerContext, claim: Claim, read: dict[str, Arrival], faults: dict[str, Exception]
) -> Store:
    """Workers read their articles side by side, and take turns only to decide.

    The stories are stored before the job ends, so that the next turn sees them. A job that runs
    again finds its articles in place, and changes nothing.

    Articles that others added while the turn was on loan were judged without this job's, so it
    takes one more turn to place them again.
    """
    database, given = context.backend.database, claim.payload["revisions"]
    settings = context.settings
    order, standard = (
        intake.Order.from_payload(claim.payload).under(settings),
        intake.Order.of(settings),
    )
    delay = 0 if claim.interactive else settings.burst_seconds
    judges = context.pipeline.event_judges()

    def store(connection: Connection) -> list[Ticket] | None:
        if not grouping_turn.end(connection, claim):
            return None
        if not arrived.keys().isdisjoint(arrivals.latest(connection, added)):
            return None
        decided = groups
        if len(arrived) > _QUICKLY_DECIDED or grouping.whereabouts(connection, arrived):
            grouping_turn.revoke(connection)  # A lender must decide again, with these in view.
        elif grouping_turn.hand_back(connection, [due[id] for id in arrived]):
            decided = _only_additions(groups, arrived)
        _store_analyses(connection, arrived.values())
        stories = archive.store(connection, decided, arrived)
        # Other stories may have healed on the way, but the producer did not ask for those.
        placed = grouping.whereabouts(connection, [*(wanted.keys() & arrived), *kept])
        ours = {story for story, _ in placed.values()}
        asked = [each for each in stories if each.story in ours]
        asked += members.current(connection, sorted(ours - {each.story for each in asked}))
        healed = [each for each in stories if each.story not in ours]
        accepted = intake.add_summaries(connection, asked, order, delay=delay)
        beside = intake.add_summaries(connection, healed, standard, delay=settings.burst_seconds)
        unread = [revision for revision in wanted.values() if revision in faults]
        accepted = _with_job_for(connection, claim, unread, accepted)
        leases.report(connection, claim, {"jobs": accepted.jobs})
        return accepted.tickets + beside.tickets

    ways_left = _MOST_WAYS_GIVEN if len(read) > _QUICKLY_DECIDED and not claim.interactive else 0
    others: list[str] = []
    while True:
        _wait_for_turn(context, claim, gives_way=ways_left > 0)
        with time_limit(settings.stage_seconds):
            wanted, kept = database.read(_unplaced, given)
            due = wanted | (database.read(_placed, others) if others else {})
            edits, more = read_arrivals(database, set(due.values()) - {*read, *faults}, judges)
            read, faults = read | edits, faults | more
            arrived = {
                each.byline.id: each
                for revision, each in read.items()
                if due.get(each.byline.id) == revision
            }
            archive = SqlArchive(database, judges)
            groups = place([each.profile for each in arrived.values()], archive, judges)
        added = _recall_turn(context, claim) if ways_left > 0 else []
        others += added
        ways_left -= 1
        if (tickets := database.write(store)) is not None:
            if not added:
                return lambda _: tickets
            context.backend.dispatcher.publish(tickets)
            ways_left = 0


def _only_additions(groups: Sequence[Group], arrived: Collection[str]) -> list[Group]:
    """Without merging or moving what is stored, about which the turn's lender is deciding."""
    kept = (Group([id for id in g.articles if id in arrived], g.stories[:1]) for g in groups)
    return [each for each in kept if each.articles]


def _store_analyses(connection: Connection, read: Collection[Arrival]) -> None:
    packed = {each.byline.revision: each.analysis for each in read if each.analysis}
    analyses.store(connection, packed)


def _fail_if_all(faults: Mapping[str, Exception], claim: Claim) -> None:
    if faults and len(faults) >= len(set(claim.payload["revisions"])):
        raise next(iter(faults.values()))


def _with_job_for(
    connection: Connection, claim: Claim, unread: Collection[str], accepted: intake.Accepted
) -> intake.Accepted:
    """Articles that could not be read get a job of their own, which is retried or fails alone."""
    if not unread:
        return accepted
    order = intake.Order.from_payload(claim.payload)
    theirs = intake.add_grouping(connection, list(unread), order, live=claim.payload["live"])
    return intake.Accepted(accepted.jobs + theirs.jobs, accepted.tickets + theirs.tickets)


def _unplaced(connection: Connection, given: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """The latest revisions that no story holds yet, by article id; and the ids of the rest."""
    latest = arrivals.latest(connection, given)
    found = grouping.whereabouts(connection, latest)
    placed = {id for id, (_, revision) in found.items() if revision == latest[id]}
    wanted = {id: revision for id, revision in latest.items() if id not in placed}
    return wanted, sorted(placed)


def _placed(connection: Connection, given: Sequence[str]) -> dict[str, str]:
    """By article id, the revisions that the live stories now hold of these articles."""
    found = grouping.whereabouts(connection, arrivals.latest(connection, given))
    return {id: revision for id, (_, revision) in found.items()}


def _recall_turn(context: WorkerContext, claim: Claim) -> list[str]:
    while (added := context.backend.database.write(grouping_turn.recall, claim)) is None:
        time.sleep(_TURN_POLL_SECONDS)
    return added


def _wait_for_turn(context: WorkerContext, claim: Claim, *, gives_way: bool) -> None:
    def take(connection: Connection) -> bool:
        # A job that was cancelled while it waited stops here.
        leases.report(connection, claim, {"gives_way": True} if gives_way else {})
        return grouping_turn.take(connection, claim)

    database = context.backend.database
    while True:
        give_way(context, claim)
        is_free = database.read(grouping_turn.is_free, urgently=claim.interactive)
        if is_free and database.write(take):
            return
        time.sleep(_TURN_POLL_SECONDS)
