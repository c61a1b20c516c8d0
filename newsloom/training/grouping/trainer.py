"""`newsloom train grouping`. A record is one story, as `stories.as_stories` gives it."""

from collections.abc import Sequence

from pydantic import Field

from newsloom.artifact import Artifact
from newsloom.domain import Record
from newsloom.errors import InputError
from newsloom.kinds import Kind
from newsloom.models.grouping.archive import group_articles
from newsloom.models.grouping.judge import EventJudge
from newsloom.models.text.draft import story_language
from newsloom.models.text.lexicon import count_lexicon
from newsloom.training.grouping.evaluation import story_scores
from newsloom.training.grouping.fitting import fit_judges, untrained
from newsloom.training.grouping.stories import read_days, read_story
from newsloom.training.run import TrainerSettings, TrainingRun

FEWEST_RECORDS = 25


class Settings(TrainerSettings):
    epochs: float = Field(6, gt=0, le=100)


def usable(record: Record, language: str) -> bool:
    try:
        story = read_story(record, 0)
    except InputError:
        return False
    return "documents" in record and bool(story) and story_language(story) == language


def fit(records: Sequence[Record], run: TrainingRun) -> Artifact:
    """Goes on from the active version and keeps its lexicon. Without one, it counts its own."""
    settings, language = run.read_settings(Settings), run.language
    days = read_days(records, language)
    if (start := run.active.get(Kind.GROUPING)) is None:
        texts = [f"{a.text}\n{a.title}" for day in days for story in day.stories for a in story]
        start = untrained(language, count_lexicon([texts], language), run)
    fitted = fit_judges(days, {language: start}, settings.epochs, run)[language]
    return fitted.with_card(settings=settings.model_dump(), data={})


def score(
    artifact: Artifact, records: Sequence[Record], run: TrainingRun
) -> dict[str, list[float]]:
    """Each story's B-cubed F1, when the stories of its day are grouped at once."""
    judge = EventJudge(artifact, run.language, run.runtime)
    scores: dict[str, float] = {}
    for day in read_days(records, run.language):
        articles = [article for story in day.stories for article in story]
        groups = group_articles(articles, lambda _: judge)
        scores |= zip(
            (story[0].id for story in day.stories), story_scores(day.stories, groups), strict=True
        )
    return {"quality": [scores[f"{number}/0"] for number in range(len(records))]}
