import pytest
from hypothesis import settings as hypothesis_settings

from newsloom.models.runtime import Runtime
from newsloom.settings import Settings

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def runtime():
    defaults = Settings()
    return Runtime(defaults.cache, defaults.encoder, defaults.multilingual_encoder)


@pytest.fixture(scope="session")
def pipeline(runtime):
    from newsloom.models.pipeline import FixedRegistry, Pipeline

    return Pipeline(runtime, FixedRegistry())
