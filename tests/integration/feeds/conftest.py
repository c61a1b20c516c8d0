from datetime import UTC, datetime, timedelta

import pytest

from harness.installation import Installation
from newsloom.db import articles, feed_entries, feed_polls, feeds
from tests.unit.ingest.site import serve


@pytest.fixture
def site():
    with serve() as site:
        yield site


@pytest.fixture
def client(tmp_path, database_url):
    with Installation(tmp_path, database_url=database_url, allowed_hosts=("127.0.0.1",)) as made:
        yield made.client


@pytest.fixture
def poll(client):
    """Polls one feed here, and returns the result."""

    def poll(feed):
        [result] = client.feeds.poll_here(feed.id)
        return result

    return poll


@pytest.fixture
def delivered(client):
    """A feed's articles as they are now."""

    def delivered(feed):
        database = client.backend.database
        known = database.read(feed_entries.of_feed, feed.id)
        return database.read(articles.load, [entry.revision for entry in known.values()])

    return delivered


@pytest.fixture
def skip(monkeypatch):
    """Moves the subscriptions' clock on by some minutes."""
    ahead = timedelta()

    def skip(minutes):
        nonlocal ahead
        ahead += timedelta(minutes=minutes)

    for module in (feeds, feed_polls):
        monkeypatch.setattr(module, "now", lambda _: datetime.now(UTC) + ahead)
    return skip
