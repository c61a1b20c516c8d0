"""`newsloom train`, and what other commands share with it."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated, Any

import typer

import newsloom
from newsloom.domain import Job, JobState, Record, Step
from newsloom.errors import ConflictError, InputError, JobError
from newsloom.kinds import METHODS, Kind
from newsloom.producers.cli.jobs import Limit
from newsloom.producers.cli.output import Format, FormatOption, every, print_fields, print_records
from newsloom.producers.cli.terminal import Bar, progress_bar, say
from newsloom.producers.formats import to_json

if TYPE_CHECKING:
    from newsloom.client import Client
    from newsloom.services.training import Run

KindArgument = Annotated[
    Kind, typer.Argument(metavar="KIND", help=f"What to train: {', '.join(Kind)}.")
]
Language = Annotated[
    str | None, typer.Option(help="en or zh.  [default: that of most of the data]")
]
Method = Annotated[
    str | None, typer.Option(help=f"For coherence: {', '.join(METHODS[Kind.COHERENCE])}.")
]
Seed = Annotated[int, typer.Option(help="The same seed and data give the same version.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="A trainer's setting, such as epochs=3."),
]
FromScratch = Annotated[
    bool, typer.Option("--from-scratch", help="Do not start from the active version's weights.")
]
Wait = Annotated[bool, typer.Option(help="--no-wait leaves it to the running workers.")]
_LOOK_SECONDS = 1
# Where standard error is a log and not a terminal.
_LINE_SECONDS = 15


def train(
    kind: KindArgument,
    file: Annotated[
        str | None,
        typer.Argument(help="Records, a folder of articles, or -.  [default: the stored articles]"),
    ] = None,
    language: Language = None,
    method: Method = None,
    seed: Seed = 0,
    assignments: Assignments = None,
    from_scratch: FromScratch = False,
    wait: Wait = True,
    format: FormatOption = Format.TEXT,
) -> None:
    """Train a new version, and promote it if it beats the active one.

    It needs nothing else running. Ctrl-C cancels, and the same command resumes.
    """
    choices: dict[str, Any] = {"language": language, "method": method, "seed": seed}
    choices |= {"settings": parse_assignments(assignments), "from_scratch": from_scratch}
    if file is not None:
        choices |= {"records": _read(file), "source": file}
    carry_out(lambda client: client.training.start(kind, **choices), wait, format)


def history(
    schedule: Annotated[str | None, typer.Argument(help="Only the runs of this schedule.")] = None,
    limit: Limit = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Training runs and their outcomes, newest first."""
    with newsloom.Client() as client:
        runs = partial(client.training.history, schedule=schedule)
        if schedule and not runs(limit=1).items:
            client.schedules.get(schedule)  # A misspelt name is an error, and a removed one is not.
        print_records(every(runs, limit), format, _row, empty="No runs yet.")


def parse_assignments(assignments: list[str] | None) -> dict[str, Any]:
    """A value is JSON, or else text."""
    settings = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not (name and equals):
            raise InputError(f"--set takes NAME=VALUE, such as epochs=3, not {assignment!r}")
        try:
            settings[name] = json.loads(value)
        except ValueError:
            settings[name] = value
    return settings


def carry_out(start: "Callable[[Client], Run]", wait: bool, format: Format) -> None:
    """Start a run and print it. That the gate refuses a candidate is no failure of the command."""
    from newsloom.services.training import RunState

    run = _see_through(start) if wait else _leave_to_workers(start)
    if run.state in (RunState.FAILED, RunState.CANCELLED):
        cause = run.detail if run.state is RunState.FAILED else f"run {run.id} was cancelled"
        raise JobError(f"{run.source}: {cause}")
    if format is Format.JSON:
        print(to_json(run))
    else:
        print_fields({"run": run.id, "state": run.state, "version": run.version, "why": run.detail})


def _row(run: "Run") -> dict[str, Any]:
    row = {"run": run.id, "started": run.created, "data": run.schedule or run.source}
    row |= {"state": run.state, "model": run.version or run.slot or run.plan.kind}
    return row | {"detail": run.detail}


def _leave_to_workers(start: "Callable[[Client], Run]") -> "Run":
    with newsloom.Client() as client:
        run = start(client)
        if not _has_trainer(client):
            say("No worker is training yet. `newsloom up` or `newsloom worker` starts one.")
    return run


def _see_through(start: "Callable[[Client], Run]") -> "Run":
    """Wait on the running workers, or on one of this command's own once none of them trains."""
    from newsloom.settings import load_settings
    from newsloom.workers.private import PrivateWorker

    with PrivateWorker(load_settings()) as worker, progress_bar("Training") as bar:
        training, show = worker.client.training, _showing(bar)
        alone, next_look = not _has_trainer(worker.client), 0.0
        run = start(worker.client) if alone else _leave_to_workers(start)

        def watch(jobs: list[Job]) -> None:
            nonlocal alone, next_look
            if not alone and monotonic() >= next_look:
                alone, next_look = not _has_trainer(worker.client), monotonic() + _LOOK_SECONDS
            if alone:
                worker.tend(jobs)
            show(jobs[0])

        try:
            return training.wait(run, watch=watch)
        except KeyboardInterrupt:
            with suppress(ConflictError):
                training.cancel(run.id)
                say(f"Cancelled run {run.id}. The same command resumes it.")
            raise


def _has_trainer(client: "Client") -> bool:
    return any(Step.TRAIN in each.queues for each in client.workers())


def _showing(bar: Bar) -> Callable[[Job], None]:
    next_line = monotonic() + _LINE_SECONDS

    def show(job: Job) -> None:
        nonlocal next_line
        running = job.state is JobState.RUNNING
        share = job.result.get("progress", 0)
        activity = job.result.get("activity", "starting") if running else "waiting for a worker"
        bar.show(share, 1, activity[:1].upper() + activity[1:])
        if not sys.stderr.isatty() and monotonic() >= next_line:
            say(f"{share:.0%}: {activity}")
            next_line = monotonic() + _LINE_SECONDS

    return show


def _read(file: str) -> Iterator[Record]:
    """One bad record refuses them all, before any time is spent on training."""
    from newsloom.ingest import read_inputs, read_rows

    for item in read_inputs([file]) if Path(file).is_dir() else read_rows(file):
        if isinstance(item, InputError):
            raise item
        yield item[1] if isinstance(item, tuple) else asdict(item)
