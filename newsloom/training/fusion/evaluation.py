"""Scores fusion against references, beside baselines that only copy."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np

from newsloom.domain import Record
from newsloom.errors import InputError
from newsloom.kinds import TRAINED_LANGUAGES
from newsloom.lexical.words import WORD
from newsloom.models.fusion.layout import MOST_REPORTS, Group, is_readable
from newsloom.models.fusion.reports import baseline
from newsloom.models.fusion.rewriter import Rewriter
from newsloom.models.fusion.writing import write
from newsloom.models.text.length import separator
from newsloom.training.fusion.pairs import read_reports, supported_targets
from newsloom.training.records import language_of, read_references
from newsloom.training.rouge import rouge

if TYPE_CHECKING:
    from newsloom.models.pipeline import Pipeline

GUARDED, UNGUARDED = "transformer", "transformer, no guard"
# The report that the transformer chose, ended where its output ends.
CUT = "cut to the same length"
# Source sentences, and references.
Case = tuple[list[str], list[str]]


def evaluate(records: Iterable[Record], pipeline: "Pipeline") -> list[dict[str, Any]]:
    """A row for each language and system. Scores are from 0 to 100.

    Records are fusion pairs, or stories and articles, from which pairs are built.
    """
    cases: defaultdict[str, list[Case]] = defaultdict(list)
    for number, record in enumerate(records, 1):
        try:
            for language, case in _cases(record):
                cases[language].append(case)
        except InputError as error:
            raise InputError(f"record {record.get('id', number)}: {error}") from None
    if not cases:
        raise InputError('nothing to evaluate: give records with "sentences" and "references"')
    return [
        {"language": language, "system": system, **measure(outputs, found, language)}
        for language, found in sorted(cases.items())
        for system, outputs in _systems(found, language, pipeline).items()
    ]


def measure(outputs: Sequence[str], cases: Sequence[Case], language: str) -> dict[str, Any]:
    """`length` is the output's share of its sources' mean length, in characters."""
    rows: list[tuple[float, ...]] = []
    for text, (sources, references) in zip(outputs, cases, strict=True):
        overlaps = rouge(text, references, language, ("rouge1", "rouge2"))
        rows.append(
            (
                fmean(token_f1(text, reference) for reference in references),
                *(each.f1 for each in overlaps.values()),
                len(text) * len(sources) / sum(map(len, sources)),
                text not in sources,
            )
        )
    means = (100 * np.mean(rows, axis=0)).round(1).tolist()
    names = ("token_f1", "rouge1", "rouge2", "length", "changed")
    return {"pairs": len(cases), **dict(zip(names, means, strict=True))}


def token_f1(text: str, reference: str) -> float:
    """Over lower-case words, or Chinese characters. Punctuation does not count."""
    ours, theirs = (Counter(WORD.findall(each.lower())) for each in (text, reference))
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)


def _cases(record: Record) -> list[tuple[str, Case]]:
    if "sentences" not in record:
        return [
            (language, (group.sentences, [reference]))
            for language in TRAINED_LANGUAGES
            for group, reference, _ in supported_targets(record, language)
        ]
    sentences = [text for text in read_reports(record) if text]
    references = read_references(record)
    if not references:
        raise InputError('"references" must be a list of texts')
    return [(language_of(sentences), (sentences, list(references)))]


def _systems(cases: Sequence[Case], language: str, pipeline: "Pipeline") -> dict[str, list[str]]:
    groups = [sources for sources, _ in cases]
    systems = {"copy": [separator(language).join(sources) for sources in groups]}
    if any(len(sources) > 1 for sources in groups):
        facts = pipeline.fact_judge(language)
        for method in ("shortest", "central"):
            systems[method] = [baseline(sources, method, facts) for sources in groups]
    if fuser := pipeline.fuser(language):
        fusions = [fuser.fuse_group(sources) for sources in groups]
        systems[CUT] = [each.sources[0][: len(each.text)] for each in fusions]
        systems[UNGUARDED] = [unguarded(sources, fuser.rewriter) for sources in groups]
        systems[GUARDED] = [each.text for each in fusions]
    return systems


def unguarded(sources: Sequence[str], rewriter: Rewriter) -> str:
    """The generator's own sentence, which no judge or rule has steered."""
    readable = [text for text in sources if is_readable(text, rewriter.language)]
    group = Group(readable[:MOST_REPORTS], rewriter.language)
    return write(group, rewriter.rewrite(group)) if readable else sources[0]
