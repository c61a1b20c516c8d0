"""The scheduler's turn at retraining."""

from newsloom.client.backend import Backend
from newsloom.client.schedules import Schedules


def tick(backend: Backend) -> None:
    Schedules(backend).fire_due()
