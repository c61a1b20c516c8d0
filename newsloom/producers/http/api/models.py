"""Models, training runs and schedules. No request names a file or a pretrained model."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictFloat, StrictInt

from newsloom.domain import Page
from newsloom.errors import ConflictError, ModelError
from newsloom.kinds import TRAINED_LANGUAGES, Kind
from newsloom.producers.http.api.routing import ADMIN, READ, Cursor, Language, Limit, api_router
from newsloom.producers.http.context import TheClient
from newsloom.services.backend import DEFAULT_PAGE
from newsloom.services.models import ModelVersion
from newsloom.services.schedules import Schedule
from newsloom.services.training import Run

router = api_router("models")
_SettingName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,63}$")]


class TrainingPlan(BaseModel):
    model_config = ConfigDict(extra="forbid")

    kind: Kind
    language: Literal[TRAINED_LANGUAGES] | None = None  # type: ignore[valid-type]
    method: str | None = Field(None, max_length=100)
    seed: int = Field(0, ge=0)
    settings: dict[_SettingName, StrictBool | StrictInt | StrictFloat] = Field(
        {}, max_length=100, description="No texts, since a text could name a model or a folder."
    )
    from_scratch: bool = False


class NewRun(TrainingPlan):
    records: list[dict[str, Any]] | None = Field(
        None, description="As the lines of a training file. Without them, the stored articles."
    )


class NewSchedule(TrainingPlan):
    cron: str = Field(max_length=500, examples=["30 3 * * *"])
    timezone: str = Field("UTC", max_length=100)
    name: str | None = Field(None, max_length=64)


@router.get("/models", dependencies=READ)
def list_models(
    client: TheClient, kind: Kind | None = None, language: Language = None
) -> list[ModelVersion]:
    """Every version with its scores, by slot and then oldest first."""
    return client.models.list(kind=kind, language=language)


@router.get("/models/{name:id}", dependencies=READ)
def get_model(client: TheClient, name: str) -> ModelVersion:
    """A version by its id, or the active one of a slot."""
    return client.models.get(name)


@router.post("/models/{name:id}/promote", dependencies=ADMIN)
def promote_model(client: TheClient, name: str) -> ModelVersion:
    """Make a version active."""
    try:
        return client.models.promote(name)
    except ModelError as error:
        raise ConflictError(str(error)) from None


@router.post("/models/{name:id}/rollback", dependencies=ADMIN)
def roll_back_model(client: TheClient, name: str) -> ModelVersion:
    """Return a slot to the version before its active one."""
    return client.models.rollback(name)


@router.get("/training", dependencies=READ)
def list_runs(
    client: TheClient,
    schedule: str | None = None,
    cursor: Cursor = None,
    limit: Limit = DEFAULT_PAGE,
) -> Page[Run]:
    """Training runs, newest first."""
    return client.training.history(schedule=schedule, cursor=cursor, limit=limit)


@router.post("/training", dependencies=ADMIN, status_code=202)
def start_run(client: TheClient, run: NewRun) -> Run:
    """Train a new version, which becomes active if it passes the gate."""
    return client.training.start(**dict(run))


@router.get("/training/{run:id}", dependencies=READ)
def get_run(client: TheClient, run: str) -> Run:
    """A run. Its id is also that of its job, by which it can be cancelled."""
    return client.training.get(run)


@router.get("/schedules", dependencies=READ)
def list_schedules(client: TheClient) -> list[Schedule]:
    """Every schedule, with its last run."""
    return client.schedules.list()


@router.post("/schedules", dependencies=ADMIN, status_code=201)
def add_schedule(client: TheClient, schedule: NewSchedule) -> Schedule:
    """Retrain on the stored articles at the times of a cron expression."""
    return client.schedules.add(**dict(schedule))


@router.get("/schedules/{name:id}", dependencies=READ)
def get_schedule(client: TheClient, name: str) -> Schedule:
    """A schedule."""
    return client.schedules.get(name)


@router.delete("/schedules/{name:id}", dependencies=ADMIN)
def remove_schedule(client: TheClient, name: str) -> Schedule:
    """Remove it. Its runs stay in the history."""
    return client.schedules.remove(name)


@router.post("/schedules/{name:id}/pause", dependencies=ADMIN)
def pause_schedule(client: TheClient, name: str) -> Schedule:
    """Start no more runs until it is resumed."""
    return client.schedules.pause(name)


@router.post("/schedules/{name:id}/resume", dependencies=ADMIN)
def resume_schedule(client: TheClient, name: str) -> Schedule:
    """Go on from now. Missed times are not made up for."""
    return client.schedules.resume(name)


@router.post("/schedules/{name:id}/run", dependencies=ADMIN, status_code=202)
def run_schedule(client: TheClient, name: str) -> Run:
    """Start its run now."""
    return client.schedules.run(name)
