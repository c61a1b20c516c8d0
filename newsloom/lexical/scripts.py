"""Simplified and traditional Chinese characters, by OpenCC. Every function keeps offsets."""

import re
from collections.abc import Callable
from enum import StrEnum
from functools import cache, lru_cache

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002fa1f"
_HAN_RUN = re.compile(f"([{HAN}]+)")
# Taiwan writes 著 for the particle 着 too. The mainland keeps it in words such as 显著 and 著名.
_PARTICLE = re.compile("(?<![显名原巨土编专卓论])著(?![名作称述])")
_SAMPLE_CHARS = 1_500
# Every stage folds the same sentences and words again, so texts up to this long are remembered.
SENTENCE_CHARS = 400


class Script(StrEnum):
    SIMPLIFIED = "simplified"
    TRADITIONAL = "traditional"


def count_han(text: str) -> int:
    return 0 if text.isascii() else sum(map(len, _HAN_RUN.findall(text)))


def fold(text: str) -> str:
    """The text in simplified characters, so that the two scripts compare as equal."""
    if text.isascii():
        return text
    return _fold_short(text) if len(text) <= SENTENCE_CHARS else _fold(text)


def _fold(text: str) -> str:
    return _PARTICLE.sub("着", _convert(text, "t2s"))


_fold_short = lru_cache(30_000)(_fold)


def script_of(text: str) -> Script | None:
    """The script of most of the characters that differ between the two, if there are any."""
    return None if text.isascii() else _script_of(text[:_SAMPLE_CHARS])


@lru_cache(2_048)
def _script_of(sample: str) -> Script | None:
    traditional = sum(map(str.__ne__, sample, _convert(sample, "t2s")))
    if not traditional:  # One simplified character then decides, and the first words have one.
        runs = (match[0] for match in _HAN_RUN.finditer(sample))
        return Script.SIMPLIFIED if any(run != _to_traditional(run) for run in runs) else None
    simplified = sum(map(str.__ne__, sample, _to_traditional(sample)))
    if traditional == simplified:
        return None
    return Script.TRADITIONAL if traditional > simplified else Script.SIMPLIFIED


def to_script(text: str, script: Script | None) -> str:
    """Change characters only, never vocabulary: 软件 becomes 軟件, not Taiwan's 軟體."""
    if script is Script.SIMPLIFIED:
        return fold(text)
    # Converting traditional text again would spoil names, such as the surname 范.
    if script is None or script_of(text) is Script.TRADITIONAL:
        return text
    return _to_traditional(text)


def _to_traditional(text: str) -> str:
    # Newspapers write 台 in both scripts; OpenCC prefers the formal 臺. It also takes the 了 of
    # 宣布了如何 for the start of 瞭如指掌, where 了 is never wrong.
    converted = _convert(text, "s2tw")
    if "臺" not in converted and "瞭" not in converted:
        return converted
    return "".join(old if new in "臺瞭" else new for old, new in zip(text, converted, strict=True))


def _convert(text: str, conversion: str) -> str:
    parts = _HAN_RUN.split(text)
    if runs := parts[1::2]:
        converted = _converter(conversion)(" ".join(runs)).split(" ")
        parts[1::2] = [
            new if len(new) == len(old) else old for old, new in zip(runs, converted, strict=True)
        ]
    return "".join(parts)


@cache
def _converter(conversion: str) -> Callable[[str], str]:
    from opencc import OpenCC  # English never needs it.

    return OpenCC(conversion).convert
