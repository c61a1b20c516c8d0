"""What one sentence offers to the sentences around it, and what it needs from them."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from newsloom.models.coherence.tokens import (
    DAY,
    HONORIFIC,
    MONTH,
    MONTHS,
    NAME,
    NUMBER,
    PLACE,
    SPEECH,
    TITLE,
    WEEKDAYS,
    YEAR,
    Lexicon,
    Token,
    word_hash,
)

BUCKETS = 2**16
MOST_CUES = 96
MOST_MENTIONS = 28
MENTION_TRAITS = 5
# The parts that a word can play in a sentence, in place of an entity grid's grammatical roles.
PARTS = (
    "any",
    "name",
    "early",
    "late",
    "definite",
    "indefinite",
    "pointed",
    "full",
    "bare",
    "date",
)

_GROUPS = {
    name: frozenset(words.split())
    for name, words in {
        "he": "he his him 他",
        "she": "she her 她",
        "it": "it its 它 其",
        "they": "they their them both 他们 她们 它们 双方 两国 两人",
        "speaker": "i we my our you me 我 我们 你",
        "this": "this these those that such 这 该 此 这些 这个 这种 这次 此次 "
        "本次 上述 这样 对此 其中",
        "but": "but however yet still instead though nevertheless 但 但是 不过 然而 而 却",
        "also": "and also other another too moreover 也 还 此外 另外 同时 另 并且",
        "then": "then later meanwhile so earlier now 随后 之后 此前 目前 因此 所以 当天 与此同时",
        "today": "today yesterday 近日 日前 今天 昨日 昨天 今日 当地",
    }.items()
}
_GROUP_OF = {word: name for name, words in _GROUPS.items() for word in words}
_PRONOUNS = ("he", "she", "it", "they", "speaker")
_SHAPES = (NAME, SPEECH, DAY, MONTH, YEAR, NUMBER, '"', "?", ":", "(")
_DETERMINERS = {
    "the": "definite",
    **dict.fromkeys(("a", "an", "一个", "一名", "一位", "一家", "一起", "一场"), "indefinite"),
    **dict.fromkeys(_GROUPS["this"] - {"that"}, "pointed"),
}
_EDGE = Token("|", "|", "|", 0.0)
_MONTH_AND_DAY = re.compile(rf"\b({'|'.join(MONTHS)})[a-z]{{0,6}} (?:\. )?(\d\d?)\b")
_CHINESE_DAY = re.compile(r"\b(?:(\d\d?) 月 )?(\d\d?) 日")
_CLOCK = re.compile(r"\b(\d\d?)(?::| 时 )(\d\d)\b( p \.? ?m)?")


@dataclass(frozen=True, slots=True)
class Reading:
    """`cues` and the traits of `mentions` are rows of the weight tables; row 0 is padding."""

    cues: list[int]
    flags: list[float]
    # Each word's rarity and the indices of its `PARTS`, by stem.
    words: dict[str, tuple[float, list[int]]]
    # How each word or pronoun is first worded, which tells whether the reader should know it.
    mentions: dict[str, list[int]]
    phrases: frozenset[tuple[str, ...]]
    # The first year, day of the year, weekday and minute of the day that it names, or NaN.
    times: tuple[float, float, float, float]

    def playing(self, part: str) -> set[str]:
        index = PARTS.index(part)
        return {word for word, (_, parts) in self.words.items() if index in parts}


def read(sentence: str, lexicon: Lexicon) -> Reading:
    tokens = lexicon.tokens(sentence) or [_EDGE]
    padded = [_EDGE, _EDGE, *tokens, _EDGE, _EDGE]
    content = sum(token.rarity > 0 for token in tokens)
    words: dict[str, tuple[float, list[int]]] = {}
    mentions: dict[str, list[int]] = {}
    determiner = None
    for place, token in enumerate(tokens):
        around = padded[place : place + 5]
        group = _GROUP_OF.get(token.text)
        if token.rarity and token.stem not in words:
            parts = _parts(around, determiner, len(words), content, lexicon.language)
            words[token.stem] = token.rarity, [PARTS.index(part) for part in parts]
            mentions[token.stem] = _traits(around, parts, place)
        elif group in _PRONOUNS and f"@{group}" not in mentions:
            attached = any(each.shape == NAME for each in tokens[:place])
            mentions[f"@{group}"] = _traits(around, [f"{group} {attached}"], place)
        if not token.rarity or token.text in _DETERMINERS:
            determiner = _DETERMINERS.get(token.text)
    stems = [token.stem for token in tokens if token.text[0].isalnum()]
    phrases: list[tuple[str, ...]] = list(zip(stems, stems[1:], stems[2:], strict=False))
    return Reading(
        cues=[_row(cue) for cue in list(dict.fromkeys(_cues(tokens)))[:MOST_CUES]],
        flags=_flags(tokens, len(stems), len(phrases) - len(set(phrases))),
        words=words,
        mentions=dict(list(mentions.items())[:MOST_MENTIONS]),
        phrases=frozenset(phrases or [tuple(stems)]),
        times=_times(tokens),
    )


def _row(feature: str) -> int:
    return 1 + word_hash(feature) % (BUCKETS - 1)


def _parts(
    around: list[Token], determiner: str | None, rank: int, content: int, language: str
) -> list[str]:
    second_before, before, token, after, _ = around
    parts = ["any", *([determiner] if determiner else [])]
    if rank < 3:
        parts.append("early")
    if rank >= content - 4:
        parts.append("late")
    if token.shape in (NUMBER, YEAR, MONTH, DAY):
        parts.append("date")
    if token.shape in (NAME, PLACE, TITLE):
        parts.append("name")
    if token.shape == NAME and after.shape != NAME:
        if before.text in ".-" and second_before.shape in (NAME, TITLE, HONORIFIC):
            before = second_before
        # Chinese introduces people by their post, and foreigners by a given name and a dot.
        introducers = (NAME, TITLE) if language == "en" else (NAME, PLACE, "n", "l", "b", "·")
        parts.append("full" if before.shape in introducers else "bare")
    return parts


def _traits(around: list[Token], parts: list[str], place: int) -> list[int]:
    _, before, token, after, _ = around
    rarity = int(token.rarity * 4)
    return [
        _row(f"word {token.stem}"),
        _row(f"after {before.shape} {token.shape} {rarity}"),
        _row(f"before {token.shape} {after.shape} {rarity > 2}"),
        _row(f"between {before.shape} {token.shape} {after.shape}"),
        _row(f"as {parts} {token.shape} {place < 2} {rarity > 2}"),
    ]


def _cues(tokens: list[Token]) -> Iterator[str]:
    shapes = [token.shape for token in tokens]
    yield f"length {min(len(tokens) // 4, 16)}"
    yield f"opens {tokens[0].text}"
    for size in (1, 2, 3):
        yield f"opens {shapes[:size]}"
        yield f"closes {shapes[-size - 1 :]}"
    for token, following in zip(tokens, [*shapes[1:], "|"], strict=True):
        yield token.text if token.rarity < 0.75 else token.shape
        yield f"{token.shape} {following}"


def _flags(tokens: list[Token], length: int, repeats: int) -> list[float]:
    groups = [_GROUP_OF.get(token.text) for token in tokens]
    shapes = [token.shape for token in tokens]
    rarities = [token.rarity for token in tokens if token.rarity]
    opener = next((i for i, token in enumerate(tokens) if token.text[0].isalnum()), 0)
    return [
        *(groups[opener] == group for group in _GROUPS),
        *(group in groups for group in _GROUPS),
        *(shape in shapes for shape in _SHAPES),
        *(shapes[0] == shape for shape in ('"', NAME, "the", "a")),
        shapes[-1] == '"',
        shapes.count('"') % 2,
        SPEECH in shapes[-3:],
        length < 8,
        math.log1p(min(length, 100)) - 3,
        min(length, 60) / 20 - 1,
        min(shapes.count(NAME), 8) / 4,
        4 * sum(rarities) / max(len(rarities), 1) - 2,
        math.log1p(repeats),
        1.0,
    ]


def _times(tokens: list[Token]) -> tuple[float, float, float, float]:
    year = next((int(token.text) for token in tokens if token.shape == YEAR), math.nan)
    weekday = next((WEEKDAYS.index(t.text) for t in tokens if t.text in WEEKDAYS), math.nan)
    text = " ".join(token.text for token in tokens)
    day = minute = math.nan
    if match := _MONTH_AND_DAY.search(text):
        day = 31 * (MONTHS.index(match[1]) + 1) + int(match[2])
    elif (match := _CHINESE_DAY.search(text)) and match[1]:
        day = 31 * int(match[1]) + int(match[2])
    if match := _CLOCK.search(text):
        minute = 60 * (int(match[1]) % 12 + 12 if match[3] else int(match[1])) + int(match[2])
    return year, day, weekday, minute
