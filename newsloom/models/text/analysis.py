"""The one analysis of an article, which grouping, every stage and search share."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from threading import Lock
from typing import Literal

import numpy as np
from cachetools import LRUCache, cached

from newsloom.domain import Article, Span
from newsloom.lexical.scripts import HAN, Script, count_han, fold, script_of
from newsloom.lexical.words import Word, tidy_space, token_stem, tokens_of
from newsloom.models.text.copies import sketch
from newsloom.models.text.datelines import true_starts
from newsloom.models.text.features import read_features
from newsloom.models.text.judge import KINDS, NEEDS, WORTHS, Judges, SentenceJudge, shipped_judge
from newsloom.models.text.language import article_language
from newsloom.models.text.names import find_names
from newsloom.models.text.numbers import Number, read_numbers
from newsloom.models.text.sentences import (
    BRACKETED_LABEL,
    Bounds,
    breaks_off,
    ends_sentence,
    mid_quotations,
    split_sentences,
)

_CACHED_CHARS = 2_000_000
_READ_AHEAD = 10_000
# A very long article is judged in parts, which bounds the memory that it takes.
SENTENCES_AT_ONCE = 300
_REPORT, _BROKEN, _HEADING, _CREDIT = np.eye(len(KINDS), dtype=np.float32)[
    [KINDS.index(kind) for kind in ("report", "broken", "heading", "credit")]
]
_NEEDS_NOTHING = np.eye(len(NEEDS), dtype=np.float32)[0]
_UNJUDGED_WORTH = 1.5
_MID_SENTENCE = re.compile(
    r"[a-z]+\b|[,;:.)\]，、；：。）”」]|(?<=\d[.,:/／])\d|(?<=\w-)\w"
    # The characters that end a credit also start these words.
    r"|(?<=[摄攝])[像影制製]|(?<=[图圖])[片书書表]|(?<=[电電])[话話力视視子]|(?<=[讯訊])[息号號]"
)
_LEFT_OPEN = re.compile(r"""(?:(?:^| )["“‘]|[(（【《][^)）】》]*)$""")
_ASIDE_OPENS = re.compile(r"[^(,]*[a-z的][^(,]*(?:[—–]|--)")
_DASH = re.compile(r"[—–]|--")
_FIRST_PERSON = re.compile(r"""[^"“「]*?(?:\b(?:I|[Ww]e|[Mm]y|[Oo]ur)\b|我(?![国國省市军軍]))""")
_CREDIT_END = re.compile(r"(?:[讯电摄图]|消息|报[道导]|(?:记者|通讯员) ?\w{2,4})，?$")
# Chinese sites end a page's title with its section, writer or site: "…| 政治" or "…- 財經".
_FILED_TITLE = re.compile(
    rf"((?:[^|｜│{HAN}]*+[{HAN}]){{8}}[^|｜│]*?)"
    rf"(?: ?(?:[|｜│] ?|- )[A-Za-z]*+[{HAN}]{{2,5}}[A-Za-z\d@ ]*?"
    rf"| ?[|｜│] ?[A-Za-z]{{3,4}}|【[{HAN}]{{1,2}}】){{1,3}}"
)
_HEADLINE_LABEL = re.compile(
    rf".{{1,8}}(?:[／｜】》]|[]|] ?)|[(（][{HAN}]{{1,2}}[)）] ?|[{HAN}]{{1,5}}/"
)
_SIGNED_TITLE = re.compile(r"(.+\S) +[-–—|] +([^-–—|]{2,40})")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


@dataclass(frozen=True, eq=False)
class AnalysedSentence:
    """A sentence without its dateline or credit. Words and numbers have offsets into `text`."""

    text: str
    span: Span
    language: str
    paragraph: int
    # It goes on inside a quotation that an earlier sentence opened.
    mid_quotation: bool
    # Probabilities, in the order of `KINDS` and of `NEEDS`.
    kinds: np.ndarray
    needs: np.ndarray
    # Expected, from 0 (an editor would strike it) to 3 (it tells the main news).
    worth: float

    @property
    def kind(self) -> str:
        """A sentence that is more likely junk than not gets the likeliest kind of junk."""
        return KINDS[0] if self.report >= 0.5 else KINDS[1 + self.kinds[1:].argmax()]

    @property
    def report(self) -> float:
        return float(self.kinds[0])

    @cached_property
    def tokens(self) -> list[str]:
        return tokens_of(self.text, self.language)

    @cached_property
    def stems(self) -> list[str]:
        return [stem for token in self.tokens if (stem := token_stem(token, self.language))]

    @cached_property
    def numbers(self) -> list[Number]:
        return read_numbers(self.text, self.language)

    @cached_property
    def names(self) -> list[Word]:
        return find_names(self.text, self.language)


@dataclass(frozen=True, eq=False)
class Analysis:
    """Each part is worked out when it is first asked for."""

    article: Article
    language: str
    judge: SentenceJudge | None

    @cached_property
    def script(self) -> Script | None:
        text = f"{self.article.title} {self.article.text[:1_500]}"
        return script_of(text) if self.language == "zh" else None

    @cached_property
    def sketch(self) -> list[int]:
        return sketch(self.article.text or self.article.title)

    @cached_property
    def sentences(self) -> tuple[AnalysedSentence, ...]:
        """Every sentence of the text, of whatever kind."""
        return tuple(self._read("text", split_sentences(self.article.text, self.language)))

    @cached_property
    def reports(self) -> tuple[AnalysedSentence, ...]:
        return tuple(each for each in self.sentences if each.kind == "report")

    @cached_property
    def headline(self) -> AnalysedSentence | None:
        """The title, judged as if it were all that the article says."""
        title = self.article.title
        bounds = len(title) - len(title.lstrip()), len(title.rstrip())
        return next(self._read("title", [bounds])) if title.strip() else None

    @cached_property
    def title(self) -> str:
        """The text of `headline`, for which the judge is needed only if there may be a label."""
        title = self.article.title.strip()
        labelled = _HEADLINE_LABEL.match(title) and self.headline
        return labelled.text if labelled else tidy_space(title)

    def _read(
        self, field: Literal["text", "title"], bounds: Sequence[Bounds]
    ) -> Iterator[AnalysedSentence]:
        text = getattr(self.article, field)
        quoted = mid_quotations([text[start:end] for start, end in bounds], self.language)
        judged = self._judge(field, bounds)
        paragraph, previous_end = 0, bounds[0][0] if bounds else 0
        for (first, end), inside, (kinds, needs, worth, start) in zip(
            bounds, quoted, judged, strict=True
        ):
            paragraph += text[previous_end:first].strip(" \t\u00a0\u3000") != ""
            previous_end = end
            is_junk = kinds[0] + kinds[1] < 0.5
            # Every word of a headline is news, unless it is a short label such as 快訊／.
            cuts_headline = field == "title" and not _HEADLINE_LABEL.fullmatch(text, first, start)
            if start > first and (
                is_junk or cuts_headline or not _may_trim(text, first, start, end)
            ):
                start = first
            line = tidy_space(text[start:end])
            if breaks_off(line) or not _LETTER_OR_DIGIT.search(line):
                kinds = kinds + kinds[0] * (_BROKEN - _REPORT)
            if BRACKETED_LABEL.fullmatch(line):
                kinds = kinds + kinds[0] * (_HEADING - _REPORT)
            span = Span(self.article.id, start, end, field)
            yield AnalysedSentence(
                line, span, self.language, paragraph, inside, kinds, needs, worth
            )

    def _judge(
        self, field: Literal["text", "title"], bounds: Sequence[Bounds]
    ) -> Iterator[tuple[np.ndarray, np.ndarray, float, int]]:
        title, text = self.article.title if field == "text" else "", getattr(self.article, field)
        if self.judge is None:
            for (first, _), start in zip(bounds, true_starts(title, text, bounds), strict=True):
                kinds = _CREDIT if start is None else _REPORT
                yield kinds, _NEEDS_NOTHING, _UNJUDGED_WORTH, start or first
            return
        for first in range(0, len(bounds), SENTENCES_AT_ONCE):
            part = bounds[first : first + SENTENCES_AT_ONCE]
            if field == "title":
                [(kinds, needs, worths, starts)] = self.judge.judge_apart([text.strip()])
                starts = starts + part[0][0]
            else:
                features = read_features(
                    title, text, part, first, first_edition=self.judge.first_edition
                )
                kinds, needs, worths, starts = self.judge.judge(features)
            yield from zip(kinds, needs, (worths @ WORTHS).tolist(), starts.tolist(), strict=True)


def _may_trim(text: str, first: int, start: int, end: int) -> bool:
    """Whatever the judge thinks, a trim takes no sentence, subject or speaker, and cuts none."""
    if _MID_SENTENCE.match(text, start):
        return False
    trimmed = text[first:start].rstrip()
    is_sentence = ends_sentence(trimmed) and trimmed.count(" ") + count_han(trimmed) / 4 > 4
    is_subject = _ASIDE_OPENS.fullmatch(trimmed) and _DASH.search(text, start, end)
    if is_sentence or is_subject or _LEFT_OPEN.search(text[first:start]):
        return False
    # Chinese has no capitals to show where a sentence starts, so the credit must show its end.
    if count_han(trimmed[-1:]) or trimmed.endswith("，"):
        return _CREDIT_END.search(fold(trimmed)) is not None or text[start - 1].isspace()
    return not (trimmed.endswith((":", "：")) and _FIRST_PERSON.match(text, start, end))


def _size(analysis: Analysis) -> int:
    return len(analysis.article.text) + len(analysis.article.title) + 200


def analyse(article: Article, judges: Judges = shipped_judge) -> Analysis:
    """The process keeps recent analyses, so every caller that asks for one shares the work."""
    language = article_language(article)
    # Only the fields of the key are kept: another revision may differ in its date or address.
    plain = Article(article.id, article.text, without_outlet(article))
    return _analysis(plain, language, judges(language))


def judge_ahead(analyses: Sequence[Analysis], sentences: int = 0) -> None:
    """Judge the headlines, and the first `sentences`, each apart but in one pass."""
    texts: dict[SentenceJudge, list[str]] = defaultdict(list)
    for each in analyses:
        if each.judge:
            leading = (sentence.text for sentence in each.reports[:sentences])
            texts[each.judge] += filter(None, [each.article.title.strip(), *leading])
    for judge, ours in texts.items():
        judge.judge_apart(ours)


def without_outlet(article: Article) -> str:
    """The title, less a last part that only names its outlet, as in "Port shuts - The Courier"."""
    if filed := _FILED_TITLE.fullmatch(article.title[:200]):
        return filed[1]
    if not (signed := _SIGNED_TITLE.fullmatch(article.title[:500])):
        return article.title
    name = "".join(_LETTER_OR_DIGIT.findall(signed[2].lower().removeprefix("the ")))
    host = "".join((article.url or "").split("/")[2:3]).lower().split(".")
    source = "".join(_LETTER_OR_DIGIT.findall((article.source or "").lower().removeprefix("the ")))
    return signed[1] if name in host or (len(source) > 2 and source in name) else article.title


@cached(
    LRUCache(_CACHED_CHARS, _size),
    key=lambda article, _, judge: (
        article.id,
        article.title,
        article.text,
        judge and judge.version,
    ),
    lock=Lock(),
)
def _analysis(article: Article, language: str, judge: SentenceJudge | None) -> Analysis:
    return Analysis(article, language, judge)


def opening(article: Article, chars: int, judges: Judges = shipped_judge) -> str:
    """What the article's first characters report, without junk or a repeated headline."""
    text, title = article.text, tidy_space(article.title)
    end = len(text) - len(text.lstrip()) + chars
    # The stages need the whole analysis anyway, but a very long article would hold up grouping.
    read = article if len(text) <= end + _READ_AHEAD else replace(article, text=text[:end])
    return " ".join(
        each.text if each.span.end <= end else tidy_space(text[each.span.start : end])
        for each in analyse(read, judges).sentences
        if each.span.start < end and each.kind in ("report", "broken") and each.text != title
    )
