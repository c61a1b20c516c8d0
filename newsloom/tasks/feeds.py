"""Polls, on the fetch queue, which no model's work shares."""

import logging

from newsloom.client.backend import Backend
from newsloom.client.feeds import Feeds
from newsloom.db import feed_polls
from newsloom.tasks.workshop import Workshop

log = logging.getLogger(__name__)


def poll(workshop: Workshop, feeds: list[str]) -> None:
    from newsloom.client.polling import run_poll  # The scheduler needs no parser.

    backend = workshop.backend
    for feed in feeds:
        if claimed := backend.database.write(feed_polls.claim, feed):
            harvest = run_poll(backend, claimed)
            log.info("%d new, %d edited", harvest.new, harvest.edited, extra={"feed": feed})
            # Its host has room for another now.
            Feeds(backend).publish_due(claimed.host)


def tick(backend: Backend) -> None:
    Feeds(backend).publish_due()
