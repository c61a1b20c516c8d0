"""Words with their offsets, and the words that carry no news."""

import re
from functools import lru_cache
from typing import NamedTuple

import Stemmer

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002fa1f"
# Chinese, Japanese, Thai, Lao, Burmese and Khmer put no space between words.
UNSPACED_SCRIPTS = HAN + "\u3040-\u30ff\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
UNSPACED_LANGUAGES = frozenset({"zh", "ja", "th", "lo", "my", "km"})

# Accents and Indic vowel signs are not `\w`, but belong to their word.
_LETTERS = rf"(?:[^\W_{UNSPACED_SCRIPTS}]++|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff]++)++"
WORD = re.compile(rf"\d+(?:[.,:]\d+)+|{_LETTERS}(?:['’]{_LETTERS})*+|[{UNSPACED_SCRIPTS}]")
# The same words in ASCII text, several times as fast.
ASCII_WORD = re.compile(r"[0-9]+(?:[.,:][0-9]+)+|[a-zA-Z0-9]++(?:'[a-zA-Z0-9]++)*+")
_CJK_LINE_BREAK = (
    rf"(?<=[{HAN}\u3001-\u30ff\uff01-\uff5e“”])\s*[\r\n]\s*|\s*[\r\n]\s*(?=[{HAN}\u3001-\u30ff])"
)

FUNCTION_WORDS = {
    "en": frozenset(
        """a about above after again against all also am among an and any are as at be because been
        before being below between both but by can could did do does doing down during each few for
        from further had has have having he her here hers herself him himself his how i if in into
        is it its itself just may me might more most must my myself no nor not now of off on once
        only onto or other our ours out over own s same shall she should since so some such than
        that the their theirs them themselves then there these they this those though through to too
        under until up upon us very was we were what when where whether which while who whom whose
        why will with within would yet you your yours""".split()  # noqa: SIM905
    ),
    "zh": frozenset(
        """的 地 得 了 着 过 是 在 和 与 及 或 也 都 就 而 并 且 但 又 还 将 把 被 对 从 向 于 以
        为 由 等 之 其 该 这 那 此 有 个 中 上 下 内 后 前 时 所 已 已经 我 我们 你 他 她 它 他们
        她们 它们 这些 那些 这个 那个 一个 以及 或者 但是 因为 所以 如果 虽然 其中 对于 关于 通过
        进行 可以 吗 呢 吧 啊 到 来 去 让 给 更 很 最 会 要 能 不 没有""".split()  # noqa: SIM905
    ),
}

_HAN = re.compile(f"[{HAN}]")
_english_stemmer = Stemmer.Stemmer("english", 0)


class Word(NamedTuple):
    text: str
    start: int
    end: int


def count_han(text: str) -> int:
    return 0 if text.isascii() else len(_HAN.findall(text))


def find_words(text: str, language: str) -> list[Word]:
    """The words and numbers of `text`, without punctuation."""
    if language == "zh":
        import rjieba  # Its dictionary takes a while to load, and English never needs it.

        return [Word(*token) for token in rjieba.tokenize(text) if WORD.search(token[0])]
    return [Word(match[0], *match.span()) for match in WORD.finditer(text)]


def lower_words(text: str, language: str) -> list[str]:
    if language == "zh":
        return [word.text for word in find_words(text.lower(), language)]
    return (ASCII_WORD if text.isascii() else WORD).findall(text.lower())


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """The stem of a lower-case English word. Words in other scripts come back unchanged."""
    return _english_stemmer.stemWord(word.replace("’", "'"))


def content_stems(text: str, language: str) -> list[str]:
    skipped = FUNCTION_WORDS.get(language, frozenset())
    words = [word for word in lower_words(text, language) if word not in skipped]
    return [stem(word) for word in words] if language == "en" else words


def tidy_space(text: str) -> str:
    """Put the text on one line. A line break between Chinese characters stands for nothing."""
    if not text.isascii() and ("\n" in text or "\r" in text):
        text = re.sub(_CJK_LINE_BREAK, "", re.sub(r"[^\S\r\n]+", " ", text))
    return " ".join(text.split())
