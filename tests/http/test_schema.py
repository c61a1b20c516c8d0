"""Requests that schemathesis makes up from the OpenAPI description."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.http.serving import serving

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """Without workers, so that no made-up feed is fetched and no made-up training is run."""
    with serving(tmp_path_factory.mktemp("fuzzed")) as made:
        yield made


@pytest.fixture(scope="module")
def description(served):
    config = schemathesis.Config.from_dict({"seed": 0, "phases": {"coverage": {"enabled": False}}})
    return schemathesis.openapi.from_url(f"{served.url}/openapi.json", config=config)


schema = schemathesis.pytest.from_fixture("description").exclude(path="/api/events")  # Endless.


@schema.parametrize()
@settings(max_examples=8, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
def test_every_answer_is_as_described_and_none_is_a_server_error(served, case):
    if isinstance(case.query, dict) and "wait" in case.query:
        case.query["timeout"] = 0

    case.call_and_validate(headers=dict(served.api.headers), checks=CHECKS)
