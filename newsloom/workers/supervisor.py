"""Keeps processes running until it is told to stop, and leaves none behind."""

import json
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from newsloom.errors import ConfigurationError
from newsloom.settings import Settings
from newsloom.workers.service import MISCONFIGURED

log = logging.getLogger(__name__)

_LOOK_SECONDS = 0.1
_LONGEST_BACK_OFF = 30
# A process that ran this long had started well, whatever ended it.
_STEADY_SECONDS = 20


@dataclass
class Service:
    """A process that calls `function` ("module:name") with the settings and `arguments`."""

    name: str
    function: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    environment: Mapping[str, str] = field(default_factory=dict)
    # How long it may take to finish its work when it is told to stop.
    grace: float = 5
    process: subprocess.Popen[bytes] | None = None
    started: float = 0
    restart: float = 0
    failures: int = 0

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.poll() is None


def supervise(
    settings: Settings, services: Sequence[Service], ready: Callable[[], bool] = lambda: True
) -> None:
    """Run until SIGINT, SIGTERM or SIGHUP. A second signal cuts the grace short.

    `ready` is called again and again until it returns true.
    """
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # For nohup.
            signal.signal(number, lambda received, _: signals.append(received))
    announced = False
    try:
        while not signals:
            for service in services:
                _keep_running(settings, service)
            announced = announced or ready()
            time.sleep(_LOOK_SECONDS)
    finally:
        _stop(services, hurried=lambda: len(signals) > 1)


def _keep_running(settings: Settings, service: Service) -> None:
    if service.process and not service.running:
        status = service.process.returncode
        _kill(service)
        if status == MISCONFIGURED:
            raise ConfigurationError(f"{service.name} cannot start; its message above says why")
        steady = time.monotonic() - service.started > _STEADY_SECONDS
        service.failures = 0 if steady else service.failures + 1
        service.restart = time.monotonic() + min(2**service.failures / 4, _LONGEST_BACK_OFF)
        log.warning("%s ended with status %d; starting it again", service.name, status)
    if service.process is None and time.monotonic() >= service.restart:
        command = [sys.executable, "-P", "-m", "newsloom.workers.service", service.name]
        # In a session of its own: a signal to the terminal's whole group would drop its task.
        service.process = subprocess.Popen(
            [*command, str(os.getpid()), service.function, json.dumps(service.arguments)],
            env={**os.environ, **settings.environment(), **service.environment},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,  # Only Celery's banners go there, and they are not JSON.
            start_new_session=True,
        )
        service.started = time.monotonic()


def _stop(services: Sequence[Service], hurried: Callable[[], bool]) -> None:
    log.info("stopping")
    asked = time.monotonic()
    for service in services:
        if service.process:
            service.process.terminate()
    while not hurried() and any(s.running and time.monotonic() < asked + s.grace for s in services):
        time.sleep(_LOOK_SECONDS / 2)
    for service in services:
        _kill(service)


def _kill(service: Service) -> None:
    """With its children, which may have outlived it."""
    if service.process:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(service.process.pid, signal.SIGKILL)
        service.process.wait()
        service.process = None
