"""Runs one lane as a Celery worker."""

import gc
import os
import pkgutil
import threading
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from celery import Celery, signals
from celery.exceptions import SecurityWarning

from newsloom.domain import Step
from newsloom.garbage import collect_rarely
from newsloom.settings import Settings
from newsloom.tasks.app import create_worker_app
from newsloom.tasks.context import WorkerContext
from newsloom.tasks.leased import HANDLERS
from newsloom.workers.lanes import Lane
from newsloom.workers.logs import log_as
from newsloom.workers.proofs import proofs_for

_TRAINING_NICENESS = 10


def serve(settings: Settings, name: str, lane: dict[str, Any]) -> None:
    """As a supervised process, whose arguments come as JSON."""
    steps = tuple(map(Step, lane["steps"]))
    context = WorkerContext(settings, name, proofs=proofs_for(steps), steps=steps)
    if steps == (Step.FETCH,):
        from newsloom.workers.watching import serve_watches

        serve_watches(context.backend)
    run_lane(context, replace(Lane(**lane), steps=steps), partial(log_as, name))


def run_lane(
    context: WorkerContext, lane: Lane, set_up_logging: Callable[[], None], **configuration: Any
) -> None:
    """`configuration` overrides that of Celery."""
    for variable in [each for each in os.environ if each.startswith("CELERY_")]:
        del os.environ[variable]  # They belong to another application, and override ours.
    if lane.steps == (Step.TRAIN,):
        os.nice(_TRAINING_NICENESS)  # Summaries keep flowing while it uses every core.
    elif Step.EXTRACT in lane.steps:
        pkgutil.resolve_name(HANDLERS[Step.EXTRACT])  # Imported once, and shared by the children.
    app = _create_app(context, lane, set_up_logging, configuration)
    worker = app.Worker(
        hostname=context.name,
        queues=sorted({context.route(step) for step in lane.steps}),
        pool_cls="threads" if lane.steps == (Step.FETCH,) else "prefork",
        concurrency=lane.concurrency,
        without_mingle=True,
        without_gossip=True,
        quiet=True,
    )
    gc.freeze()  # Or else each child's collector would copy the pages that they share.
    worker.start()


class _WorkerApp(Celery):
    """Celery pickles an application without its tasks.

    On macOS each process of the pool starts as a new interpreter, so this one is made again there.
    """

    arguments: tuple[Any, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return _create_app, self.arguments


def _create_app(
    context: WorkerContext,
    lane: Lane,
    set_up_logging: Callable[[], None],
    configuration: dict[str, Any],
) -> Celery:
    def begin_proof(**_: object) -> None:
        # Not at the first job, so that an idle worker reports its faults too. And in a thread,
        # because Celery kills a process that is slow to start, as a download would make it.
        threading.Thread(target=context.health.prove, daemon=True).start()

    collect_rarely()  # A process that was spawned inherits nothing.
    set_up_logging()
    signals.setup_logging.connect(_keep_our_logging)
    # Running as root is Celery's worry because of pickled messages, and ours are only JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    if context.proofs and Step.TRAIN not in lane.steps:  # An idle trainer holds no GPU memory.
        signals.worker_process_init.connect(begin_proof, weak=False)
    app = create_worker_app(context, _WorkerApp)
    app.conf.update(configuration)
    app.arguments = context, lane, set_up_logging, configuration
    return app


def _keep_our_logging(**_: object) -> None:
    """Celery configures logging itself unless this signal has a receiver."""
