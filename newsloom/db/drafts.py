"""What each stage of a job made."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, insert, select

from newsloom.db import codec
from newsloom.db.portable import now
from newsloom.db.tables.jobs import DraftRow
from newsloom.domain import Draft, Stage

_INSERT = insert(DraftRow)
_LOAD = select(DraftRow.content, DraftRow.pins).where(
    DraftRow.job_id == bindparam("job"), DraftRow.stage == bindparam("stage")
)


@dataclass(frozen=True)
class StageResult:
    stage: Stage
    seconds: float
    models: Mapping[str, str]
    draft: Draft


def store(connection: Connection, job: str, result: StageResult) -> None:
    row = {"job_id": job, "stage": result.stage, "seconds": result.seconds, "pins": result.models}
    connection.execute(
        _INSERT, row | {"finished": now(connection), "content": codec.encode(result.draft)}
    )


def load(connection: Connection, job: str, stage: Stage) -> tuple[Draft, Mapping[str, str]]:
    """A stage's draft, and the artifact versions that the job has pinned."""
    content, pins = connection.execute(_LOAD, {"job": job, "stage": stage}).one()
    return codec.decode(Draft, content), pins


def of_job(connection: Connection, job: str) -> list[StageResult]:
    rows = connection.execute(
        select(DraftRow).where(DraftRow.job_id == job).order_by(DraftRow.finished)
    )
    return [
        StageResult(Stage(row.stage), row.seconds, row.pins, codec.decode(Draft, row.content))
        for row in rows
    ]
