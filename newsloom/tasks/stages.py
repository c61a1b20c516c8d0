"""The links of a summary's chain."""

import time
from collections import ChainMap
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import takewhile

from sqlalchemy import Connection

from newsloom.db import analyses, articles, drafts, rosters, summaries
from newsloom.db.drafts import StageResult
from newsloom.db.intake import Order
from newsloom.db.leases import Claim
from newsloom.db.portable import batches
from newsloom.db.summaries import NewSummary
from newsloom.domain import Article, Draft, Options, Stage, Step, Summary, Ticket
from newsloom.models import reading_ahead
from newsloom.models.extraction.baselines import BASELINES
from newsloom.models.pipeline import Pins, to_summary
from newsloom.models.sampling import Entry, choose
from newsloom.models.text.analysis import Analysis, analyse
from newsloom.models.text.draft import first_draft, story_language
from newsloom.models.text.judge import Judges
from newsloom.models.text.language import article_language
from newsloom.models.text.stored_analysis import pack_analysis, restore_analysis
from newsloom.tasks.context import WorkerContext
from newsloom.tasks.leased import Batch
from newsloom.watchdog import time_limit


class Stages(Batch):
    """Loads and stores for all of its jobs at once."""

    def __init__(self, context: WorkerContext, claims: Sequence[Claim], hurried: bool) -> None:
        super().__init__(context, claims, hurried)
        self._database = context.backend.database
        self._results: dict[str, list[StageResult]] = {}
        self._summaries: dict[str, NewSummary] = {}
        # By job, what its first stage was spared by reading ahead.
        self._seconds_ahead: dict[str, float] = {}
        # By job and revision, those that hold more than is stored.
        self._analyses: dict[str, dict[str, bytes]] = {}

    def run(self, claim: Claim) -> Claim:
        if claim is self.claims[0] and self.claims[1:] and claim.step is Step.EXTRACT:
            with suppress(Exception):  # The job that is to blame meets the error again.
                self._encode_ahead()
        if self.claims[1:] and (part := self._parts.get(claim.job)):
            with suppress(Exception):
                self._read_ahead(part)
        if self._repeats_the_last(claim):
            return replace(claim, step=claim.steps[-1])
        if onward := self._onward(claim):
            # After an error the job goes link by link, and so is charged at the stage to blame.
            with suppress(Exception):
                return self._run(claim, [claim.step, *onward])
        return self._run(claim, [claim.step])

    def store(self, connection: Connection, claims: Sequence[Claim]) -> Sequence[Ticket]:
        read = (self._analyses.get(each.job, {}) for each in claims)
        analyses.store(connection, dict(ChainMap(*read)))
        results = {each.job: self._results[each.job] for each in claims}
        drafts.store(connection, results, {each.job for each in claims if each.later})
        summaries.store(connection, [self._summaries[c.job] for c in claims if not c.later])
        return []

    def _encode_ahead(self) -> None:
        stories = [
            (
                articles.in_order(self._articles, self._revisions[claim.job]),
                self._options[claim.job],
            )
            for claim in self.claims
        ]
        with time_limit(self.context.settings.stage_seconds):
            self.context.pipeline.encode_ahead(stories)

    def _read_ahead(self, claims: Sequence[Claim]) -> None:
        pipeline, short = self.context.pipeline, []
        for claim in claims:
            [revision], options = self._revisions[claim.job], self._options[claim.job]
            article = self._articles[revision]
            if len(article.text) <= reading_ahead.LONGEST_CHARS and options.method not in BASELINES:
                language = article_language(article)
                pins = pipeline.pin(language, options, self._active)
                analysis = self._analysis(revision, pipeline.judges(pins))
                short.append((analysis, pipeline.fact_judge(language, pins)))
        with time_limit(self.context.settings.stage_seconds):
            started = time.perf_counter()
            reading_ahead.read_ahead(short)
        share = (time.perf_counter() - started) / len(claims)
        self._seconds_ahead |= {claim.job: share for claim in claims}

    def _analysis(self, revision: str, judges: Judges) -> Analysis:
        analysis = analyse(self._articles[revision], judges)
        restore_analysis(analysis, self._loaded[1].get(revision, b""))
        return analysis

    def _onward(self, claim: Claim) -> list[Step]:
        """The later stages that run here and now, where the articles are already analysed.

        A hop through the broker costs more than the stages of a lone article, it would have a
        large story's roster read again, and under a backlog it holds up other jobs.
        """
        if claim.attempts > 1 or not (self.hurried or len(claim.payload["revisions"]) <= 1):
            return []
        return list(takewhile(self.context.steps.__contains__, claim.later))

    def _run(self, claim: Claim, steps: Sequence[Step]) -> Claim:
        pipeline, options = self.context.pipeline, self._options[claim.job]
        stages, done = list(map(Stage, steps)), replace(claim, step=steps[-1])
        revisions = self._revisions[claim.job]
        reports = articles.in_order(self._articles, revisions)
        draft: Draft | None
        if claim.step is claim.steps[0]:
            draft, pins = None, pipeline.pin(story_language(reports), options, self._active)
        else:
            draft, pins = self._handovers[claim.job]
        for stage in stages:
            pipeline.load(stage, pins)

        earlier = self._earlier(claim) if pipeline.writer and Stage.FUSE in stages else None

        results = []
        with time_limit(self.context.settings.stage_seconds):
            started = time.perf_counter() - self._seconds_ahead.get(claim.job, 0)
            judges, stored = pipeline.judges(pins), self._loaded[1]
            read = {revision: self._analysis(revision, judges) for revision in revisions}
            draft = draft or first_draft(reports, judges)
            for stage in stages:
                draft = pipeline.run(stage, draft, reports, options, pins, earlier)
                seconds, started = time.perf_counter() - started, time.perf_counter()
                results.append(StageResult(stage, seconds, pins, draft))
        self._results[claim.job] = results
        self._analyses[claim.job] = {
            revision: content
            for revision, analysis in read.items()
            if (content := pack_analysis(analysis, stored.get(revision, b"")))
        }
        if not done.later:
            self._keep(claim, to_summary(claim.story or "", draft, reports, pins))
        return done

    def _repeats_the_last(self, claim: Claim) -> bool:
        """If a large story's newcomers are not among the articles to read, its summary stands."""
        if "roster" not in claim.payload or claim.step is not claim.steps[0]:
            return False
        last, results = self._last(claim)
        if not last or last.revisions != self._revisions[claim.job]:
            return False
        if not set(last.summary.models.values()) <= set(self._active.values()):
            return False
        self._results[claim.job] = [replace(each, seconds=0) for each in results]
        self._keep(claim, last.summary)
        return True

    def _earlier(self, claim: Claim) -> tuple[Summary, list[Article]] | None:
        last, _ = self._last(claim)
        return (last.summary, self._database.read(articles.load, last.revisions)) if last else None

    def _last(self, claim: Claim) -> tuple[NewSummary | None, list[StageResult]]:
        """The story's current summary and its drafts, if it was made as this job's will be."""
        found = self._database.read(summaries.last_read, claim.story or "")
        if not found or found[1] != claim.payload.get("recipe"):
            return None, []
        # A summary that a takedown has cut has no drafts, and is no longer what the stages give.
        results = self._database.read(drafts.of_job, found[0].job)
        return found[0] if results else None, results

    def _keep(self, claim: Claim, summary: Summary) -> None:
        version, roster = claim.payload["version"], claim.payload.get("roster")
        revisions = self._revisions[claim.job]
        self._summaries[claim.job] = NewSummary(claim.job, summary, revisions, version, roster)

    def _choose(self, claim: Claim) -> list[str]:
        if "roster" not in claim.payload:
            return claim.payload["revisions"]
        rows = self._database.read(rosters.entries, claim.story or "", claim.payload["roster"])
        chosen = choose([Entry(*row[1:]) for row in rows], self._options[claim.job])
        return sorted(rows[place][0] for place in chosen)

    @cached_property
    def _parts(self) -> dict[str, list[Claim]]:
        """The jobs of lone articles that are read together, by the first of them."""
        starting = (each for each in self.claims if each.step is each.steps[0] is Step.EXTRACT)
        lone = (each for each in starting if len(each.payload["revisions"]) == 1)
        return {part[0].job: part for part in batches(lone, reading_ahead.AT_ONCE)}

    @cached_property
    def _options(self) -> dict[str, Options]:
        return {claim.job: Order.from_payload(claim.payload).options for claim in self.claims}

    @cached_property
    def _revisions(self) -> dict[str, list[str]]:
        """By job, those that it reads."""
        return {claim.job: self._choose(claim) for claim in self.claims}

    @cached_property
    def _loaded(self) -> tuple[dict[str, Article], dict[str, bytes]]:
        named = {revision for each in self._revisions.values() for revision in each}
        return self._database.read(analyses.with_articles, named)

    @property
    def _articles(self) -> dict[str, Article]:
        return self._loaded[0]

    @cached_property
    def _handovers(self) -> dict[str, tuple[Draft, Pins]]:
        return self._database.read(drafts.handovers, [each.job for each in self.claims])

    @cached_property
    def _active(self) -> Mapping[str, str]:
        return self.context.pipeline.registry.active()
