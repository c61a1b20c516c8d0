"""The words by which two reports can contradict each other, and those by which they cannot."""

import re
from collections.abc import Sequence

from newsloom.models.fusion.guard.english import lexicon
from newsloom.models.text.words import stem

_SPELLED = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
_DIGITS = {word: str(value) for value, word in enumerate(_SPELLED.split(), 1)}
_DIGITS |= {word: str(value) for value, word in enumerate("一二三四五六七八九十", 1)} | {"两": "2"}
_FIGURE = re.compile(
    rf"\d+(?:[.,]\d+)*|\b(?:{'|'.join(sorted(lexicon.NUMBER_WORDS))})\b(?<!one(?= of))"
    r"|[一两二三四五六七八九十][一二三四五六七八九十百千]*(?=[人名例年月日岁万亿级死伤成倍])"
    r"|[两二三四五六七八九十]+(?=[个起次家])|(?<=\d)[万亿]+"
)
# A sentence takes one member of each of these classes, so two different members are a conflict.
CLASSES = [
    re.compile(pattern)
    for pattern in (
        rf"\b(?:{'|'.join(sorted(lexicon.DAYS))})\b|(?:周|星期)[一二三四五六日]",
        r"\b(?:jan|feb|apr|jun|jul|aug|sep|oct|nov|dec)(?=[.eily ]|uary|ruary|ust|t|ober)"
        r"|(?<=[io]n )ma(?:y|rch)\b",
        r"[$£€¥]|\b(?:euro|yuan|yen|pound|mile|kilomet|ton)(?=s?\b|[er]{2}|ne)"
        r"|[美欧日港]元|英镑|(?<=[\d万亿])元|公里|英里",
        r"\b(?:minute|hour|day|week|month|year)(?=s\b)|(?<=\d)(?:分钟|小时|天|周|个月)",
        r"\b(?:yesterday|today|tomorrow)\b|[昨今明][天日]|[去今明]年",
        r"\b(?:first|second|third|fourth|fifth)\b|第[一二三四五六七八九十]+",
        r"同比|环比",
    )
]
_ENGLISH_OPPOSITES = (
    "rose rise rises risen rising gained increased increase climbed grew jumped surged higher "
    "raised raise up/fell fall falls fallen falling dropped decreased decrease declined shrank "
    "plunged lower lowered cut down",
    "profit profits surplus gain/loss losses deficit",
    "won wins win victory beat/lost loses lose defeat",
    "approved approves passed accepted backed upheld granted supports supported allowed/rejected "
    "rejects blocked vetoed overturned opposes opposed defeated banned postponed delayed",
    "convicted guilty/acquitted innocent cleared",
    "convicted sentenced/charged arrested indicted",
    "killed dead died dies/survived alive rescued unhurt",
    "killed dead died killing/injured wounded hurt missing injuring wounding",
    "arrested detained jailed captured/released freed escaped",
    "opened opens reopened began started resumed/closed closes shut ended halted suspended",
    "bought buy buys acquire acquired/sold sell sells",
    "confirmed admitted/denied denies",
    "hired appointed/fired dismissed resigned",
    "more least above/fewer less most below nearly almost",
    "before/after",
    "for/against",
    "north northern/south southern",
    "east eastern/west western",
    "man men boy/woman women girl",
    "imports/exports",
)
_CHINESE_OPPOSITES = (
    "上涨 增长 上升 增加 提高 上调 加息 扩大 涨/下跌 下降 减少 降低 下调 降息 下滑 缩小 跌",
    "盈利 净利 顺差/亏损 逆差",
    "批准 通过 同意 支持/否决 驳回 反对 推迟",
    "获胜 战胜 击败/不敌 落败 负于",
    "死亡 遇难 身亡/受伤 获救 生还 失踪",
    "逮捕 被捕 拘留/释放 获释",
    "开幕 开通 恢复 开放 启动/闭幕 关闭 暂停 停运 取消",
    "收购 买入 增持/出售 卖出 减持",
    "至少 超过 以上/至多 不足 不到 以下",
    "有罪/无罪",
    "出口/进口",
    "男子/女子",
)
_SIDES = [
    (word, (pair, side))
    for pair, line in enumerate(_ENGLISH_OPPOSITES + _CHINESE_OPPOSITES)
    for side, words in enumerate(line.split("/"))
    for word in words.split()
]
_ENGLISH_SIDES = {word: {s for w, s in _SIDES if w == word} for word, _ in _SIDES if word.isascii()}
_CHINESE_SIDES = [(word, side) for word, side in _SIDES if not word.isascii()]
_SYNONYMS = [
    {stem(word) for word in line.split()}
    for line in (
        "said says say told announced reported stated confirmed according",
        "killed died dead die killing",
        "injured hurt wounded",
        "people persons passengers residents",
        "hit struck shook rocked",
        "arrested detained held",
        "rose increased climbed grew gained jumped",
        "fell dropped declined decreased slid",
        "buy bought acquire purchase",
        "resigned quit",
        "began started begun launched",
        "approved passed backed",
        "closed shut",
        "fire blaze",
        "quake earthquake",
        "blast explosion",
        "company firm",
        "officials authorities",
        "percent %",
        "表示 称 说 指出 宣布 介绍 通报 透露",
        "死亡 遇难 身亡 丧生",
        "造成 导致 致 已致 致使",
        "举行 举办 召开",
        "发布 公布 印发 出台",
        "上涨 增长 上升 增加",
        "下跌 下降 减少 下滑",
        "开通 通车 启用",
        "火灾 大火",
    )
]
SAYING = frozenset(
    """said says say told claimed claims alleged alleges insisted argued believes believe suggested
    testified""".split()  # noqa: SIM905
)


def in_digits(word: str) -> str:
    return _DIGITS.get(word, word)


def figures(text: str) -> list[str]:
    """The numbers of a lower-case text, with the small ones in digits."""
    return [in_digits(each).replace(",", "") for each in _FIGURE.findall(text)]


def sides(words: str | Sequence[str]) -> set[tuple[int, int]]:
    """The pairs of opposites that a Chinese text or some English words touch, and on which side."""
    if isinstance(words, str):
        return {side for word, side in _CHINESE_SIDES if word in words}
    return {side for word in words for side in _ENGLISH_SIDES.get(word, ())}


def are_alike(first: str, second: str) -> bool:
    return any(first in each and second in each for each in _SYNONYMS)
