"""The extraction stage."""

from collections.abc import Sequence
from dataclasses import replace

from newsloom.artifact import Artifact
from newsloom.domain import Article, Draft, Options
from newsloom.models.extraction.fitting import fit, frequency_salience
from newsloom.models.runtime import Runtime
from newsloom.models.text.length import Budget


class Extractor:
    def __init__(self, artifact: Artifact | None, runtime: Runtime) -> None:
        self.runtime = runtime

    def extract(
        self, draft: Draft, articles: Sequence[Article], options: Options, *, spare: bool = False
    ) -> Draft:
        budget = Budget.of(options, draft.language)
        if spare:
            words, chars, sentences = (limit * 3 // 2 for limit in budget.ceiling)
            budget = replace(budget, ceiling=(words, chars, sentences))
        return fit(replace(draft, salience=frequency_salience(draft)), budget)
