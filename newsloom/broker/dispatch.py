"""The broker, which is only a doorbell: messages hold ids, and SQL recovers any that are lost."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from celery import Celery, chain
from kombu import Exchange, Queue

from newsloom.broker.tls import split_tls
from newsloom.domain import BATCH_ARTICLES, Step, Ticket
from newsloom.errors import ConfigurationError
from newsloom.settings import Settings

log = logging.getLogger(__name__)

# Jobs that are published together are spread over this many messages, for every idle worker.
_FEWEST_MESSAGES = 8
# The last messages shrink to this share of what is left, so that the workers end together.
_TAPER = 4
_SCHEMES = ("redis", "rediss", "redis+socket", "amqp", "amqps", "pyamqp")
_TIMEOUT_SECONDS = 3
# After the broker has failed to answer, so that a long submission does not wait on it repeatedly.
_REST_SECONDS = 2

# Names the queue that carries the messages of a step.
Route = Callable[[Step], str]


def task_name(step: Step) -> str:
    """The name of a step's task, and of its queue."""
    return f"newsloom.{step}"


def create_app(settings: Settings, kind: type[Celery] = Celery) -> Celery:
    app = kind("newsloom", backend="disabled", set_as_current=False, fixups=[])
    app.conf.update(
        _broker_configuration(settings),
        accept_content=["json"],
        task_ignore_result=True,
        task_default_queue=task_name(Step.EXTRACT),
        broker_connection_timeout=_TIMEOUT_SECONDS,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        worker_prefetch_multiplier=1,
        worker_send_task_events=True,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        worker_proc_alive_timeout=120,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        # Other applications on the broker must not see, or be able to stop, these workers.
        control_exchange="newsloom",
        event_exchange="newsloom.events",
    )
    return app


class Dispatcher:
    """Publishes by task name. It never raises: the sweeper publishes whatever it could not."""

    def __init__(self, settings: Settings, route: Route = task_name) -> None:
        self.queue = route
        self.app = create_app(settings)
        options = self.app.conf.broker_transport_options
        self.app.conf.update(broker_transport_options={**options, "max_retries": 0})
        self._rest_until = 0.0

    def publish(self, tickets: Iterable[Ticket], *, batch: int | None = None) -> None:
        """Start chains through the steps that the jobs have left, `batch` articles to each."""
        alike: dict[tuple[Step, ...], list[Ticket]] = defaultdict(list)
        for ticket in tickets:
            alike[ticket.steps].append(ticket)
        for steps, jobs in alike.items():
            left = sum(each.weight for each in jobs)
            size, message, weight = batch or min(BATCH_ARTICLES, left // _FEWEST_MESSAGES), [], 0
            for ticket in jobs:
                message.append(ticket.job)
                weight += ticket.weight
                tapered = not batch and weight * _TAPER >= max(left, BATCH_ARTICLES)
                if weight >= size or tapered or ticket is jobs[-1]:
                    self.send(steps, message)
                    message, weight, left = [], 0, left - weight

    def send(self, steps: Sequence[Step], ids: Sequence[str]) -> None:
        links = [
            self.app.signature(task_name(step), (ids,), immutable=True, queue=self.queue(step))
            for step in steps
        ]
        self._attempt(lambda: chain(*links, app=self.app).apply_async(retry=False))

    def depth(self, step: Step) -> int | None:
        """How many messages wait for a step, or None if the broker does not answer."""

        def count() -> int:
            name = self.queue(step)
            with self.app.pool.acquire(block=True) as connection:
                queue = Queue(name, Exchange(name), name, channel=connection.default_channel)
                return queue.queue_declare().message_count

        return self._attempt(count)

    def delete_queue(self, name: str) -> None:
        with self.app.pool.acquire(block=True) as connection:
            connection.default_channel.queue_delete(name)

    def close(self) -> None:
        self.app.close()

    def _attempt(self, action: Callable[[], Any]) -> Any:
        if time.monotonic() < self._rest_until:
            return None
        try:
            return action()
        except Exception as error:  # Each transport has errors of its own.
            log.warning("The broker does not answer (%s); jobs wait in the database", error)
            self._rest_until = time.monotonic() + _REST_SECONDS
            with self.app.pool.acquire(block=True) as connection:
                connection.collect()
            return None


def _broker_configuration(settings: Settings) -> dict[str, Any]:
    if settings.broker_url is None:
        folder = settings.make_home() / "broker"
        with suppress(OSError):  # Publishing then says what is wrong.
            folder.mkdir(mode=0o700, exist_ok=True)
        return _urls("memory://localhost") | {
            "broker_transport": "newsloom.broker.spool:Transport",
            "broker_transport_options": {"folder": str(folder)},
        }
    scheme = urlsplit(settings.broker_url).scheme
    if scheme not in _SCHEMES:
        raise ConfigurationError(
            f"NEWSLOOM_BROKER_URL must be redis://, rediss://, amqp:// or amqps://, not {scheme}://"
        )
    timeouts = ("read_timeout", "write_timeout")
    if "amqp" not in scheme:
        timeouts = ("socket_timeout", "socket_connect_timeout")
    url, tls = split_tls(settings.broker_url)
    options = dict.fromkeys(timeouts, _TIMEOUT_SECONDS)
    return _urls(url) | {"broker_transport_options": options, "broker_use_ssl": tls}


def _urls(url: str) -> dict[str, Any]:
    """The read and write URLs are named because `CELERY_BROKER_URL` overrides the plain one."""
    return {"broker_url": url, "broker_read_url": url, "broker_write_url": url}
