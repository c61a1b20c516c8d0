"""What each stage of a job made."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Select, bindparam, insert, select, update

from newsloom.db import codec
from newsloom.db.portable import now
from newsloom.db.tables.jobs import DraftRow
from newsloom.domain import Draft, Stage

_INSERT = insert(DraftRow)
_LIGHTEN = update(DraftRow).where(DraftRow.job_id == bindparam("job")).values(handover=None)
_LOAD: Select[Any, Any] = select(DraftRow.handover, DraftRow.pins).where(
    DraftRow.job_id == bindparam("job"), DraftRow.stage == bindparam("stage")
)


@dataclass(frozen=True)
class StageResult:
    stage: Stage
    seconds: float
    models: Mapping[str, str]
    draft: Draft


def store(connection: Connection, job: str, result: StageResult, *, last: bool = True) -> None:
    draft = result.draft
    kept = Draft(draft.language, draft.sentences, coherence=draft.coherence)
    row = {"job_id": job, "stage": result.stage, "seconds": result.seconds, "pins": result.models}
    row |= {"finished": now(connection), "content": codec.encode(kept)}
    if last:
        connection.execute(_LIGHTEN, {"job": job})
    connection.execute(_INSERT, row | {"handover": None if last else codec.encode(draft)})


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
