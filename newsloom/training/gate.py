"""The gate that a candidate must pass before it replaces the active version."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from newsloom.artifact import Artifact, shipped
from newsloom.domain import Record
from newsloom.errors import TooLittleDataError
from newsloom.kinds import KINDS, Kind
from newsloom.training.records import TEXT_FIELDS, document_texts, fixed_examples, text_of
from newsloom.training.run import TrainingRun, trainer_of

HELD_OUT_SHARE = 0.2
MOST_HELD_OUT = 400
FEWEST_HELD_OUT = 5
CONFIDENCE = 0.95
# The array in which an artifact remembers the records it has learned from.
TRAINED_ON = "trained_on"
_SIGN_FLIPS = 10_000
_NEGLIGIBLE_LOSS = 0.01
# Long enough that two writers do not arrive at the same one by chance.
_CLAUSE = re.compile(r"[^.!?\n。！？]{20,}")


@dataclass(frozen=True)
class Verdict:
    candidate: Artifact
    passed: bool
    reason: str
    active_scores: dict[str, float]
    # The quality of the candidate and of the active version, on the records that decided it.
    compared: tuple[float, float] | None = None


def train(records: Iterable[Record], run: TrainingRun) -> Verdict:
    """Fit a candidate, and compare it with the active version on records new to both."""
    trainer = trainer_of(run.kind)
    offered = (record for record in records if record.get("split") != "test")
    usable = _distinct((each for each in offered if trainer.usable(each, run.language)), run.kind)
    if len(usable) < trainer.FEWEST_RECORDS:
        raise TooLittleDataError(
            f"too little data to train {run.kind} for {run.language!r}: {len(usable)} usable "
            f"records, and at least {trainer.FEWEST_RECORDS} are needed, "
            f"each {KINDS[run.kind].needs}"
        )
    active = run.active.get(run.kind)
    seen = set(active.arrays[TRAINED_ON].tolist()) if active else set()
    held_out = sorted(usable.keys() - seen)[: min(MOST_HELD_OUT, int(len(usable) * HELD_OUT_SHARE))]
    learned = sorted(usable.keys() - set(held_out))
    lessons, trial = [usable[key] for key in learned], [usable[key] for key in held_out]
    fair = _without_copies(trial, lessons)
    if active and len(fair) < FEWEST_HELD_OUT:
        raise TooLittleDataError(
            f"too little new data to judge a candidate: {FEWEST_HELD_OUT} held-out records are "
            f"needed, and all but {len(fair)} are copies or were learned by the active version"
        )
    others = {kind: each for kind, each in run.active.items() if kind != run.kind}
    fitted = trainer.fit(lessons, replace(run, active=others) if run.from_scratch else run)

    run.report(1.0, "scoring on held-out records")
    scores = trainer.score(fitted, trial, run)
    # A candidate that started from the active weights inherits what they have seen.
    memory = np.array(learned if run.from_scratch else sorted(seen.union(learned)), np.uint32)
    candidate = Artifact(fitted.card, {**fitted.arrays, TRAINED_ON: memory}).with_card(
        settings={**fitted.card.settings, "seed": run.seed},
        data={**fitted.card.data, "records": len(learned), "held_out": len(held_out)},
        scores=_means(scores),
    )
    if active is None:
        return Verdict(candidate, True, "no version was active", {})
    rival = trainer.score(active, trial, run)
    passed, reason = judge(_among(scores, fair), _among(rival, fair))
    if passed and (regression := _regression(candidate, active, run)):
        passed, reason = False, f"{regression}, although {reason}"
    new, old = (float(np.mean(_among(each, fair)["quality"])) for each in (scores, rival))
    compared = (new, old) if np.isfinite([new, old]).all() else None
    return Verdict(candidate, passed, reason, _means(rival), compared)


def judge(
    candidate: Mapping[str, Sequence[float]], active: Mapping[str, Sequence[float]]
) -> tuple[bool, str]:
    """Pass a candidate that is better beyond noise, and no less faithful.

    Were the two equally good, each record's gain could as well have been a loss. So the mean gain
    must exceed nearly all those that random signs give. Unlike a bootstrap, this permutation test
    keeps its confidence on a handful of records.
    """

    def figures(name: str) -> str:
        new, old = np.mean(candidate[name]), np.mean(active[name])
        return f"{new:.3f} against {old:.3f} on {len(active[name])} held-out records"

    name = "faithfulness"
    if name in candidate and not np.mean(candidate[name]) >= np.mean(active[name]):
        return False, f"less faithful: {figures(name)}"
    gains = np.subtract(candidate["quality"], active["quality"])
    flipped = np.random.default_rng(0).integers(2, size=(_SIGN_FLIPS, len(gains)), dtype=bool)
    # Flipping lowers the mean exactly when the flipped gains add up to more than nothing.
    if np.mean(flipped @ gains > 1e-9) >= CONFIDENCE:
        return True, f"better beyond noise: {figures('quality')}"
    return False, f"not better beyond noise: {figures('quality')}"


def is_worse(scores: Sequence[float], rival: Sequence[float]) -> bool:
    """Whether the mean loss is over its standard error, as that of one unlucky example never is."""
    losses = np.subtract(rival, scores, dtype=float)
    error = losses.std(ddof=1) / np.sqrt(len(losses))
    return not losses.mean() <= max(error + 1e-9, _NEGLIGIBLE_LOSS)


def _regression(candidate: Artifact, active: Artifact, run: TrainingRun) -> str | None:
    """How the candidate is worse on the fixed examples, if it is.

    An operator's records may be narrow, and a gain on them can cost what the shipped version knew.
    So that small losses cannot add up over many runs, a candidate that is worse than the shipped
    version may lose nothing at all.
    """
    examples = fixed_examples(run.kind, run.language)
    if not examples:
        return None
    score = trainer_of(run.kind).score
    new, old = (score(each, examples, run)["quality"] for each in (candidate, active))
    rivals = {"active": old}
    if np.mean(new) < np.mean(old) and (original := shipped(run.kind, run.method, run.language)):
        rivals["shipped"] = score(original, examples, run)["quality"]
    for name, rival in rivals.items():
        if is_worse(new, rival):
            return (
                f"worse than the {name} version on the {len(examples)} fixed examples: "
                f"{np.mean(new):.3f} against {np.mean(rival):.3f}"
            )
    return None


def fingerprint(record: Record, kind: Kind) -> int:
    """A hash of the record's text, whatever its id or its place in the file.

    A labelled record's other fields count too, since one text may be labelled in many places.
    """
    parts = [record.get(name) for name in TEXT_FIELDS] + sorted(document_texts(record))
    if KINDS[kind].stored is None:
        parts = [record[name] for name in sorted(record.keys() - {"id", "split"})]
    content = json.dumps(parts, sort_keys=True, default=str).encode()
    return int.from_bytes(hashlib.blake2b(content, digest_size=4).digest())


def _distinct(records: Iterable[Record], kind: Kind) -> dict[int, Record]:
    """One record for each text, and the same one in whatever order they come."""
    found: dict[int, Record] = {}
    for record in records:
        key = fingerprint(record, kind)
        if key in found:
            record = max(found[key], record, key=lambda each: json.dumps(each, sort_keys=True))
        found[key] = record
    return found


def _without_copies(trial: Sequence[Record], lessons: Sequence[Record]) -> list[int]:
    """The indices of the trial records that are not mostly one lesson's text over again.

    News is reprinted and edited, and a candidate must not pass for knowing such a copy by heart.
    """
    clauses = [_clauses(record) for record in trial]
    holders = defaultdict(list)
    for index, own in enumerate(clauses):
        for clause in own:
            holders[clause].append(index)
    copies = set()
    for lesson in lessons:
        shared = Counter(index for clause in _clauses(lesson) for index in holders.get(clause, ()))
        copies |= {index for index, count in shared.items() if 2 * count > len(clauses[index])}
    return [index for index in range(len(trial)) if index not in copies]


def _clauses(record: Record) -> set[str]:
    return {" ".join(each.split()) for each in _CLAUSE.findall(text_of(record).lower())}


def _among(scores: Mapping[str, Sequence[float]], indices: list[int]) -> dict[str, list[float]]:
    return {name: [each[index] for index in indices] for name, each in scores.items()}


def _means(scores: Mapping[str, Sequence[float]]) -> dict[str, float]:
    return {name: round(float(np.nan_to_num(np.mean(each))), 4) for name, each in scores.items()}
