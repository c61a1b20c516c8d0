import os
import signal

import pytest
from hypothesis import settings as hypothesis_settings

from harness.installation import Installation, empty_tables, scratch_database, server_url
from newsloom import Client
from newsloom.garbage import collect_rarely
from newsloom.models.runtime import Runtime
from newsloom.settings import Settings

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
hypothesis_settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Tests start hundreds of processes, and each would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
collect_rarely()


@pytest.fixture(scope="session")
def runtime():
    defaults = Settings()
    return Runtime(defaults.cache, defaults.encoder, defaults.multilingual_encoder)


@pytest.fixture(scope="session")
def pipeline(runtime):
    from newsloom.models.pipeline import FixedRegistry, Pipeline

    return Pipeline(runtime, FixedRegistry())


@pytest.fixture
def installation(tmp_path):
    """The embedded default, in a home of its own."""
    with Installation(tmp_path) as made:
        yield made


@pytest.fixture(scope="session")
def shared_postgresql(tmp_path_factory):
    """One database for many tests: to make, migrate and drop one takes longer than most tests."""
    home = tmp_path_factory.mktemp("shared")
    with scratch_database() as url, Client(home=home, database_url=url, broker_url=None) as client:
        yield client


@pytest.fixture
def postgresql_url(shared_postgresql):
    """It has the tables, with no rows."""

    def reset(connection):
        empty_tables(connection)
        sequences = "FROM pg_class WHERE relkind = 'S'"
        connection.exec_driver_sql(f"SELECT setval(oid, 1, false) {sequences}")

    shared_postgresql.backend.database.write(reset)
    return shared_postgresql.settings.database_url


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    return None if request.param == "sqlite" else request.getfixturevalue("postgresql_url")


@pytest.fixture(params=["sqlite", "postgresql"])
def new_database_url(request):
    """A database with no tables, for a test that makes or changes the schema."""
    if request.param == "sqlite":
        yield None
    else:
        with scratch_database() as url:
            yield url


@pytest.fixture
def client(tmp_path, database_url):
    """A client on each database, with the embedded broker and no worker."""
    with Installation(tmp_path, database_url=database_url) as made:
        yield made.client


@pytest.fixture(params=["embedded", "redis", "rabbitmq"])
def any_installation(request, tmp_path):
    """The embedded default, then each server broker with PostgreSQL."""
    if request.param == "embedded":
        yield request.getfixturevalue("installation")
        return
    broker, database = server_url(request.param), request.getfixturevalue("postgresql_url")
    with Installation(tmp_path, database_url=database, broker_url=broker) as made:
        yield made
