"""Whether two reports can both be true. Any doubt counts against merging them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from newsloom.models.fusion.guard import chinese
from newsloom.models.fusion.guard.english import lexicon
from newsloom.models.fusion.guard.english.parse import Parse
from newsloom.models.fusion.tokens import Token, content_of, is_content, tokenize
from newsloom.models.text.words import stem

_SPELLED = """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty"""
_DIGITS = {word: str(value) for value, word in enumerate(_SPELLED.split(), 2)}
_DIGITS |= dict(zip("两二三四五六七八九十", map(str, (2, *range(2, 11))), strict=True))
_FIGURE = re.compile(
    rf"\d+(?:[.,]\d+)*|\b(?:{'|'.join(sorted(lexicon.NUMBER_WORDS - {'one'}))})\b"
    r"|[两二三四五六七八九十][一二三四五六七八九十百千]*(?=[人名个起例年月日次家岁万亿级死伤])|(?<=\d)[万亿]+"
)
# A sentence takes one member of each of these classes, so two different members are a conflict.
_CLASSES = [
    re.compile(pattern)
    for pattern in (
        rf"\b(?:{'|'.join(sorted(lexicon.DAYS))})\b|(?:周|星期)[一二三四五六日]",
        rf"\b(?:{'|'.join(sorted(lexicon.MONTHS - {'may', 'march'}))})|(?<=in )ma(?:y|rch)\b",
        r"[$£€¥]|\b(?:euro|yuan|yen|pound|mile|kilomet|ton)|[美欧日港]元|英镑|(?<=[\d万亿])元|公里|英里",
        r"\b(?:hour|day|week|month|year)(?=s\b)|(?<=\d)(?:小时|天|周|个月)",
    )
]
_CHINESE_OPPOSITES = (
    "上涨 增长 上升 增加 提高 上调 加息 扩大 涨/下跌 下降 减少 降低 下调 降息 下滑 缩小 跌",
    "盈利 净利 顺差/亏损 逆差",
    "批准 通过 同意 支持/否决 驳回 反对",
    "获胜 战胜 击败/不敌 落败 负于",
    "死亡 遇难 身亡/受伤 获救 生还 失踪",
    "逮捕 被捕 拘留/释放 获释",
    "开幕 开通 恢复 开放 启动/闭幕 关闭 暂停 停运 取消",
    "收购 买入 增持/出售 卖出 减持",
    "有罪/无罪",
    "出口/进口",
)
_OPPOSITES = {
    "en": lexicon.OPPOSITES,
    "zh": [
        tuple(frozenset(side.split()) for side in each.split("/")) for each in _CHINESE_OPPOSITES
    ],
}
_OPERATOR_REACH = 5
_PASSIVE = frozenset({"by", "被", "遭", "遭到"})


class _Claims(NamedTuple):
    tokens: Sequence[Token]
    keys: list[str]
    content: set[str]
    figures: list[str]
    members: list[set[str]]
    names: list[int]
    # For negation, then for hedges and conditions: the content words that each one governs.
    governed: tuple[list[set[str]], list[set[str]]]


def disagree(first: str, second: str, language: str) -> bool:
    a, b = _claims(first, language), _claims(second, language)
    classes = zip([set(a.figures), *a.members], [set(b.figures), *b.members], strict=True)
    return (
        any(ours - theirs and theirs - ours for ours, theirs in classes)
        or _figures_swapped(a, b)
        or _names_differ(a, b)
        or _roles_swapped(a, b)
        or any(_one_sided(x, y) or _opposed(x, y, language) for x, y in ((a, b), (b, a)))
    )


def is_qualified(sentence: str, language: str) -> bool:
    """Whether the sentence hedges or denies anything."""
    return any(_claims(sentence, language).governed)


def overlap(first: str, second: str, language: str) -> float:
    """The share of the first sentence's content words that the second has too."""
    ours, theirs = (content_of(tokenize(text, language), language) for text in (first, second))
    return len(ours & theirs) / max(len(ours), 1)


@lru_cache(maxsize=512)
def _claims(sentence: str, language: str) -> _Claims:
    tokens, text = tokenize(sentence, language), unicodedata.normalize("NFKC", sentence).lower()
    if language == "zh":
        names = [n for n, token in enumerate(tokens) if token.tag in ("nr", "ns", "nt", "nz")]
        negations = list(_matches(chinese.NEGATION, sentence, tokens))
        hedges = list(_matches(chinese.HEDGE, sentence, tokens))
    else:
        grammar, places = Parse(tokens), range(len(tokens))
        names = [n for n in places if grammar.name[n] or (n == 0 and grammar.plain[n])]
        names = [n for n in names if not grammar.time[n]]
        negations = [n for n in places if grammar.is_denial(n)]
        hedges = [n for n in places if grammar.is_doubt(n)]

    def governed(index: int) -> set[str]:
        after = content_of(tokens[index + 1 : index + 1 + _OPERATOR_REACH], language)
        return after or content_of(tokens[:index], language)

    return _Claims(
        tokens,
        [token.key for token in tokens],
        content_of(tokens, language),
        [_DIGITS.get(each, each.replace(",", "")) for each in _FIGURE.findall(text)],
        [set(each.findall(text)) for each in _CLASSES],
        [n for n in names if is_content(tokens[n], language)],
        (list(map(governed, negations)), list(map(governed, hedges))),
    )


def _matches(pattern: re.Pattern[str], sentence: str, tokens: Sequence[Token]) -> Iterator[int]:
    for match in pattern.finditer(sentence):
        yield from (n for n, token in enumerate(tokens) if token.start <= match.start() < token.end)


def _one_sided(a: _Claims, b: _Claims) -> bool:
    """Whether one denies or hedges something that the other states flatly."""
    return any(
        2 * len(words & b.content) >= len(words) and not any(words & each for each in theirs)
        for ours, theirs in zip(a.governed, b.governed, strict=True)
        for words in ours
        if words
    )


def _opposed(a: _Claims, b: _Claims, language: str) -> bool:
    def has(claims: _Claims, side: frozenset[str]) -> bool:
        if language == "zh":
            return any(word in "".join(claims.keys) for word in side)
        return not side.isdisjoint(claims.keys)

    return any(
        has(a, up) and has(b, down) and not has(a, down) and not has(b, up)
        for up, down in _OPPOSITES[language]
    )


def _figures_swapped(a: _Claims, b: _Claims) -> bool:
    """30 dead and 12 hurt, against 12 dead and 30 hurt."""
    ours, theirs = (
        [f for f in dict.fromkeys(x.figures) if f in y.figures] for x, y in ((a, b), (b, a))
    )
    words = [[key for key in each.keys if not _FIGURE.search(key)] for each in (a, b)]
    shared = [[key for key in dict.fromkeys(x) if key in y] for x, y in (words, words[::-1])]
    return (
        (ours == theirs) != (shared[0] == shared[1])
        and len(ours) > 1
        and (ours != theirs or sorted(words[0]) == sorted(words[1]))
    )


def _names_differ(a: _Claims, b: _Claims) -> bool:
    """Whether each has a name of its own in the same slot: after the same word, or as subject."""

    def slots(ours: _Claims, theirs: _Claims) -> set[tuple[str, str]]:
        keys, found = ["", *ours.keys, ""], set()
        for index in ours.names:
            if stem(keys[index + 1]) in theirs.content:
                continue
            before, after = keys[index], keys[index + 2]
            found.add((before, after))
            if stem(after) in ours.content:
                found.add(("*", after))
            if stem(before) in ours.content or before in ("in", "at", "near"):
                found.add((before, "*"))
        return found

    return not slots(a, b).isdisjoint(slots(b, a))


def _roles_swapped(a: _Claims, b: _Claims) -> bool:
    """Acme sued Bolt, against Bolt sued Acme."""
    if _PASSIVE.isdisjoint(a.keys) != _PASSIVE.isdisjoint(b.keys):
        return False
    shared = [(n, b.keys.index(a.keys[n])) for n in a.names if a.keys[n] in b.keys]
    for (start, their_stop), (stop, their_start) in combinations(shared, 2):
        between = set(a.keys[start + 1 : stop]) & set(b.keys[their_start + 1 : their_stop])
        if any(stem(key) in a.content for key in between):
            return True
    return False
