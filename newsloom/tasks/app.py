"""The Celery application that workers run."""

import pkgutil
from collections.abc import Callable
from typing import Any

from celery import Celery, current_task
from celery.exceptions import Ignore

from newsloom.dispatch import create_app, task_name
from newsloom.domain import Step
from newsloom.tasks.leased import run_step
from newsloom.tasks.workshop import Workshop

# By name, so that a worker imports only what its queues need.
HANDLERS = {
    Step.EXTRACT: "newsloom.tasks.stages:run_stage",
    Step.FUSE: "newsloom.tasks.stages:run_stage",
    Step.COHERE: "newsloom.tasks.stages:run_stage",
    Step.GROUP: "newsloom.tasks.grouping:group",
    Step.FETCH: "newsloom.tasks.feeds:poll",
    Step.TRAIN: "newsloom.tasks.training:train",
}
_BATCHED = (Step.EXTRACT, Step.FUSE, Step.COHERE)


def create_worker_app(workshop: Workshop) -> Celery:
    app = create_app(workshop.settings)
    for step in Step:
        app.task(name=task_name(step), shared=False)(_task(workshop, step))
    return app


def _task(workshop: Workshop, step: Step) -> Callable[[list[str]], None]:
    def task(ids: list[str]) -> None:
        handler: Any = pkgutil.resolve_name(HANDLERS[step])
        if step is Step.FETCH:
            handler(workshop, ids)  # Feeds are not jobs, and keep leases of their own.
            return
        try:
            run_step(workshop, step, handler, ids, batched=step in _BATCHED)
        except Ignore:
            # Celery reports no end to an ignored task, so Flower would show it running for ever.
            current_task.request.chain = None

    return task
