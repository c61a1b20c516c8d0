"""Flower, read-only and behind a password. It shows task arguments, which are only ids."""

import logging
import secrets
import signal
import sys

from filelock import FileLock

from newsloom.dispatch import create_app
from newsloom.errors import ConfigurationError
from newsloom.settings import Settings

USER = "newsloom"
_FORGET_WORKERS_SECONDS = 300
_REMEMBERED_TASKS = 20_000


def password(settings: Settings) -> str:
    """The configured one, or one made on first use and kept in the home folder."""
    if settings.flower_password:
        return settings.flower_password
    path = settings.make_home() / "flower-password"
    with FileLock(path.with_suffix(".lock")):
        path.touch(mode=0o600)
        if not path.read_text().strip():
            path.write_text(secrets.token_urlsafe(18))
        return path.read_text().strip()


def serve(settings: Settings, host: str, port: int) -> None:
    from flower.app import Flower
    from flower.options import options
    from flower.urls import settings as pages

    options.address, options.port = host, port
    options.basic_auth = [f"{USER}:{password(settings)}"]
    options.read_only = True
    options.enable_events = False  # Workers send them unasked.
    options.purge_offline_workers = _FORGET_WORKERS_SECONDS
    options.max_tasks = _REMEMBERED_TASKS
    logging.getLogger("tornado.access").setLevel(logging.ERROR)
    cookies = {"cookie_secret": options.cookie_secret}
    flower = Flower(capp=create_app(settings), options=options, **{**pages, **cookies})
    try:
        flower.start_http_server()
    except OSError as error:
        raise ConfigurationError(
            f"Flower cannot listen on {host}:{port}: {error.strerror}"
        ) from None
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        flower.start()
    finally:
        flower.stop()
