"""Starting and following training runs."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from newsloom.db import codec, jobs, training
from newsloom.db.training import NewRun, Plan, Run, RunState
from newsloom.domain import Job, Page, Record, digest
from newsloom.errors import InputError
from newsloom.ingest.cleaning import clean_line
from newsloom.kinds import KINDS, METHODS, TRAINED_LANGUAGES, Kind, choose_method
from newsloom.services.backend import DEFAULT_PAGE, Backend, page_size
from newsloom.services.training_records import as_examples, write_records
from newsloom.services.waiting import Waiter

__all__ = ["Plan", "Run", "RunState", "Training", "check_learns_from_articles", "make_plan"]

_LARGEST_SEED = 2**32 - 1


class Training:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._database = backend.database

    def start(
        self,
        kind: Kind | str,
        records: Iterable[Record] | None = None,
        *,
        source: str = "given records",
        **choices: Any,
    ) -> Run:
        """Queue a run on these records, or on the stored articles. `source` names the records.

        `choices` are those of `make_plan`. Repeating a request that has not reached an outcome
        resumes its run.
        """
        plan = make_plan(kind, **choices)
        run = NewRun(digest(codec.encode(plan)), plan)
        if records is None:
            check_learns_from_articles(plan.kind)
        else:
            try:
                blob, content = write_records(
                    self._database, run.id, as_examples(records, plan.kind)
                )
            except BaseException:
                self._database.write(training.discard_blobs, run.id)
                raise
            request = digest(run.request, content)
            run = replace(run, request=request, source=clean_line(source), records=blob)
        return enqueue(self._backend, run)

    def get(self, run: str) -> Run:
        return self._database.read(training.get, run)

    def wait(
        self,
        run: Run | str,
        timeout: float | None = None,
        watch: Callable[[list[Job]], None] | None = None,
    ) -> Run:
        """The run once it has ended, however it did. Raises `WaitTimeoutError`."""
        found = self.get(run.id if isinstance(run, Run) else run)
        if not found.state.ended:
            list(Waiter(self._backend, [found.id]).outcomes(timeout, watch))
        return self.get(found.id)

    def cancel(self, run: str) -> Run:
        """Its checkpoint stays, for the same request or for `Jobs.retry`."""
        self._database.write(jobs.cancel, self.get(run).id)
        return self.get(run)

    def history(
        self,
        *,
        schedule: str | None = None,
        version: str | None = None,
        cursor: str | None = None,
        limit: int = DEFAULT_PAGE,
    ) -> Page[Run]:
        """Newest first: every run, those of one schedule, or those that made one version."""
        return self._database.read(
            training.page, schedule=schedule, version=version, cursor=cursor, limit=page_size(limit)
        )


def make_plan(
    kind: Kind | str,
    *,
    language: str | None = None,
    method: str | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    from_scratch: bool = False,
) -> Plan:
    """`settings` are the trainer's own, and it checks them when the run begins.

    A candidate starts from the active version's weights, unless it is made `from_scratch`.
    """
    kind = parse_kind(kind)
    method = choose_method(kind, method)
    if kind is Kind.EXTRACTION and method != METHODS[kind][0]:
        raise InputError(f"{method} learns nothing; only {METHODS[kind][0]} can be trained")
    if language not in (None, *TRAINED_LANGUAGES):
        raise InputError(f"language must be {' or '.join(TRAINED_LANGUAGES)}, not {language!r}")
    if not isinstance(seed, int) or not 0 <= seed <= _LARGEST_SEED:
        raise InputError(f"seed must be from 0 to {_LARGEST_SEED:,}, not {seed!r}")
    try:
        plain = json.dumps(
            dict(settings or {}), allow_nan=False, sort_keys=True, ensure_ascii=False
        )
        return Plan(kind, method, language, seed, json.loads(plain.encode()), from_scratch)
    except (TypeError, ValueError):
        raise InputError("settings must be finite numbers, texts, true or false") from None


def check_learns_from_articles(kind: Kind) -> None:
    if KINDS[kind].stored is None:
        raise InputError(
            f"{kind} cannot learn from the stored articles, which have no labels; run "
            f"`newsloom train {kind} FILE` with records that are each {KINDS[kind].needs}"
        )


def parse_kind(kind: Kind | str) -> Kind:
    if kind not in set(Kind):
        raise InputError(f"kind must be one of {', '.join(Kind)}, not {kind!r}")
    return Kind(kind)


def enqueue(backend: Backend, run: NewRun) -> Run:
    started, tickets = backend.database.write(training.add, run)
    backend.dispatcher.publish(tickets)
    return backend.database.read(training.get, started)
