"""What may be cut from a Chinese sentence.

Chinese marks neither case nor clause, so a cut inside a clause easily moves a verb to another
subject. Only whole clauses go, and a few kinds of phrase that nothing else depends on.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from newsloom.models.fusion.guard.bonds import BRACKETS, Bond, Fault, enclosure_bonds, enclosures
from newsloom.models.fusion.tokens import Token

PAUSES = frozenset("，,；;：:")
NEGATION = re.compile(
    r"不(?![断仅少久同过但管论足锈动产良幸懈])|没有?|未(?![来成])|无(?![人锡线论数疑限])|并非|绝非|否认|拒绝|禁止|难以"
)
HEDGE = re.compile(
    r"可能|或将|或许|也许|疑似|涉嫌|预计|有望|据称|据传|传闻|网传|似乎|初步|大概|恐将|(?<![虚模比])拟|估计"
)
_DENIAL = re.compile(
    r"否认|辟谣|不实|谣言|不属实|虚假|假消息|[未不无没尚待].{0,6}(?:证实|核实|确认)|误传|澄清|驳斥"
)
_CONDITION = re.compile(
    r"如果|^[若如倘](?![今此何同期])|假如|假设|一旦|只要|只有|除非|否则|前提|条件是|条件下|情况下|的话$|即使|即便|^除|除外"
    r"|取决于|为准|[仍尚还][需须待]|有待|才[能可会]|方可|仅限|不含|不包括|视.{0,8}而定|^待|须经|需经|[批核]准后|通过后"
)
_SPEECH = (
    r"表示|(?<![简名职俗统堪号对])称|说(?!明会)|指出|认为|强调|透露|宣布|介绍|报道|通报|显示|表明|获悉|了解到|告诉|消息"
    r"|警告|指控|指责|坦言|写道|提到|回应|声明|公告|披露|预测|预计|发现|公布|证实|怀疑|主张|看来|建议|呼吁|提醒|提出|要求"
)
_SPEAKS = re.compile(_SPEECH)
_INTRODUCES = re.compile(rf"(?:{_SPEECH}|发布|决定|明确|规定|包括|如下|是|指|道|记者|数据|统计)$")
_CITES = re.compile(r"^(?:另?据|根据|依据|按照?|援引)")
_SUBORDINATE = re.compile(
    r"^(?:为了?|随着|伴随|由于|因为?|虽然?|尽管|作为|对于|关于|针对|面对|围绕|当|继|经过?|历经|通过|受|不仅|不但|无论|不管"
    r"|截至|截止|自从?|从|与其|既|鉴于|相比|相较|正值|时值|值此|临近|得益于|借助|依托|凭借|位于|一方面|对此|为此|由|应)"
    r"|^在.*[上中下里内间]$|(?:[后时前起来]|期间|之际|方面|的|同时|当天|伊始|在即|将至|临近|前夕)$"
)
_DAY = r"(?:\d{4}年)?(?:\d\d?月|本月)?\d\d?[日号]"
_HOUR = r"(?:凌晨|清晨|早上|上午|中午|下午|傍晚|晚上|晚间|夜间|晚)?(?:\d\d?[时点](?:\d\d?分)?(?:许|左右)?)?"
_WHEN = (
    rf"(?:当地时间|北京时间)?(?:{_DAY}|[今昨][天日晚]|近日|日前|近期|近日来|连日来|当天|当日|目前|当前|眼下|如今|最近)"
    rf"(?:[(（][^()（）]{{1,12}}[)）])?{_HOUR}"
)
_DATE = re.compile(rf"{_WHEN}$")
_ANY_DATE = re.compile(rf"{_DAY}|[今昨][天日晚]|当[天日]|[去今明]年|\d[年月]")
_SAME_DAY = re.compile(r"当[天日晚]|[次翌同]日")
# Not the brackets of 刚果(金), which are part of a name.
_GLOSS = re.compile(r"[(（](?:.*[简下又]称.*|[ -~]{2,}|.*\d[日时分]|.{9,})[)）]$")
_LINK = re.compile(
    r"(?:此外|另外|同时|与此同时|另一方面|事实上|实际上|值得[注一关][意提注]的是|不过|然而|但是|对此|为此)$"
)
_OPTIONAL = re.compile(
    rf"(?<![\d至到—~～、和及与从自截止年月-])(?:于|在(?=\d))?{_WHEN}(?![\d起至到前后—~～、和及与的电以之为止内间-])"
    r"|正式|成功(?=[举发实完研])|顺利|隆重|圆满|进一步|积极(?=[推开参探])|持续(?=[推深加提优])|不断|切实|扎实|深入(?=[推开实])"
    r"|(?:股份)?有限(?:责任)?(?=公司)"
)
_AMOUNT = re.compile(r"\d\s*(?:%|％|[万亿]|[余多]?[元例人家吨个件起次辆名])|百分之")
_BACK_REFERENCE = re.compile(r"其|该|此|这|上述|他|她|它|也|还|则|又|亦|分别|同比|环比")
_NAME = ("nr", "ns", "nt")
_PREDICATE = re.compile(r"[是为达有将已在]|同比|环比")


class Clause(NamedTuple):
    start: int
    stop: int
    text: str
    # It sets the scene for the next clause, and cannot end a sentence.
    leans: bool


class Chinese:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.size = tokens, len(tokens)
        self.enclosed = list(enclosures(tokens))
        inside = {index for span in self.enclosed for index in span}
        pauses = [n for n, t in enumerate(tokens) if n not in inside and self._is_pause(n)]
        self.clauses = [
            self._clause(before + 1, stop)
            for before, stop in pairwise([-1, *pauses, self.size])
            if stop > before + 1
        ]

    def bonds(self) -> Iterator[Bond]:
        yield from enclosure_bonds(self.tokens)
        everything = range(self.size)
        for number, clause in enumerate(self.clauses):
            text, span = clause.text, range(clause.start, clause.stop)
            onwards = range(clause.start, self.size)
            # A date may go from the clause, so its last word stands for all of it.
            head = span[-1:] if self.tokens[span[-1]].is_word else span
            if _DENIAL.search(text):
                yield Bond(Fault.NEGATION, span, everything)
            elif NEGATION.search(text):
                yield Bond(Fault.NEGATION, span, onwards)
            if HEDGE.search(text):
                yield Bond(Fault.HEDGE, head, everything if len(text) < 7 else onwards)
            if _CONDITION.search(text):
                yield Bond(Fault.CONDITION, span, everything)
            last = number == len(self.clauses) - 1
            if _CITES.match(text) or (last and _INTRODUCES.search(text) and _SPEAKS.search(text)):
                yield Bond(Fault.ATTRIBUTION, head, everything if last else onwards)
            elif _SPEAKS.search(text) or self._ends_with_colon(clause):
                yield Bond(Fault.ATTRIBUTION, head, onwards)
            if clause.leans and not _DATE.match(text) and not _LINK.match(text):
                amounts = [each for each in self.clauses[number + 1 :] if _AMOUNT.search(each.text)]
                if amounts and not text.startswith(("为", "随着")):
                    yield Bond(Fault.NUMBER, span, range(clause.start, amounts[0].stop))
        for span in self.enclosed:
            text = self._text(span.start, span.stop)
            if any(each.search(text) for each in (_DENIAL, _CONDITION, HEDGE, NEGATION, _SPEAKS)):
                if self.tokens[span.start].text in BRACKETS and "简称" not in text:
                    yield Bond(Fault.CONDITION, span, range(max(span.start - 1, 0), span.stop))

    def attachable(self) -> np.ndarray:
        """[start, stop]: whether that cut leaves the remaining words in their own roles."""
        cuts = np.zeros((self.size + 1, self.size + 1), bool)
        for first, clause in enumerate(self.clauses):
            if first and not self.clauses[first - 1].leans and self._can_end(first - 1):
                cuts[self.clauses[first - 1].stop, self.size] = True
            only_scene = True
            for following in range(first + 1, len(self.clauses)):
                only_scene &= self._is_scene(self.clauses[following - 1])
                after = self.clauses[following]
                if only_scene:
                    free = not _BACK_REFERENCE.match(after.text) or self._is_bare(first, following)
                    cuts[clause.start, after.start] = free and (
                        first or self._has_subject(following)
                    )
                elif not (first and self.clauses[first - 1].leans):
                    cuts[clause.start, after.start] = self._stands_alone(following)
        for start, stop in sorted(self._optional(), reverse=True):
            cuts[start, stop] = True
            cuts[start] |= cuts[stop] & (stop < self.size and self.tokens[stop].is_word)
            if any(start == clause.start for clause in self.clauses):
                cuts[:, stop] |= cuts[:, start]
            elif stop < self.size and not self.tokens[stop].is_word:
                cuts[start, self.size] |= cuts[stop, self.size]
        return cuts

    def _optional(self) -> Iterator[tuple[int, int]]:
        """Brackets, dates, empty adverbs and simple modifiers, inside a clause."""
        tokens = self.tokens
        for span in self.enclosed:
            if _GLOSS.match(self._text(span.start, span.stop)) and len(span) < self.size:
                yield span.start, span.stop
        for clause in self.clauses:
            edges = np.cumsum(
                [0, *(len(t.text) for t in tokens[clause.start : clause.stop])]
            ).tolist()
            for match in _OPTIONAL.finditer(clause.text):
                if match.start() in edges and match.end() in edges[:-1]:
                    start, stop = (clause.start + bisect_left(edges, at) for at in match.span())
                    dated = _ANY_DATE.search(match[0]) and not self._is_only_date(start, stop)
                    if not (dated or tokens[stop].text == "的" or _AMOUNT.search(clause.text)):
                        yield start, stop
            for start in range(clause.start, clause.stop):
                if tokens[start].text in ("由", "在", "位于", "为期"):
                    yield from self._modifier(start, clause.stop)

    def _is_only_date(self, start: int, stop: int) -> bool:
        """Without its own date an event takes an earlier one, and 当天 points at nothing."""
        earlier, later = self._text(0, start), self._text(stop, self.size)
        return not (_ANY_DATE.search(earlier) or _SAME_DAY.search(later))

    def _modifier(self, start: int, limit: int) -> Iterator[tuple[int, int]]:
        """The 由某会主办的 of 由某会主办的展览."""
        tokens = self.tokens
        stop = next((n for n in range(start, limit - 1) if tokens[n].text == "的"), None)
        if stop is None or _AMOUNT.search(self._text(stop, limit)):
            return
        verbs = [n for n in range(start + 1, stop) if tokens[n].tag == "v"]
        held = tokens[stop - 1].text in ("举行", "举办", "召开", "主办", "承办")
        if (verbs == [stop - 1] and held and tokens[start].text == "由") or (
            not verbs and tokens[start].text in ("位于", "为期")
        ):
            yield start, stop + 1

    def _clause(self, start: int, stop: int) -> Clause:
        text = self._text(start, stop)
        tokens = self.tokens[start:stop]
        has_predicate = any(t.tag in ("v", "i", "l") for t in tokens) or _PREDICATE.search(text)
        leans = (
            not (
                has_predicate or _AMOUNT.search(text) or (len(text) > 9 and tokens[-1].tag == "vn")
            )
            or len(text) < 5
            or any(each.search(text) for each in (_SUBORDINATE, _CITES, _INTRODUCES))
            or any(each.match(text) for each in (_DATE, _LINK))
            or (stop < self.size and self.tokens[stop].text in "：:")
        )
        return Clause(start, stop, text, bool(leans))

    def _is_scene(self, clause: Clause) -> bool:
        """A date, link, aim or background, which holds no subject that a later clause may need."""
        text = clause.text
        background = text.startswith(("为", "随着", "伴随", "作为", "正值", "时值", "值此", "临近"))
        season = len(text) <= 8 and text.endswith(
            ("期间", "之际", "时节", "前夕", "以来", "年来", "将至")
        )
        date = _DATE.match(text) and self._is_only_date(clause.start, clause.stop)
        return background or season or bool(date or _LINK.match(text))

    def _is_bare(self, first: int, stop: int) -> bool:
        return all(_DATE.match(c.text) or _LINK.match(c.text) for c in self.clauses[first:stop])

    def _has_subject(self, number: int) -> bool:
        return self.tokens[self.clauses[number].start].tag not in ("d", "c")

    def _stands_alone(self, number: int) -> bool:
        """Whether the sentence could begin here: with a name, and nothing that points back."""
        main = next((c for c in self.clauses[number:] if not _DATE.match(c.text)), None)
        if main is None or main.leans or _BACK_REFERENCE.search(main.text):
            return False
        return self.tokens[main.start].tag in _NAME and not _AMOUNT.search(main.text)

    def _can_end(self, number: int) -> bool:
        """Whether the clauses up to this one make a statement."""
        said = [clause for clause in self.clauses[: number + 1] if not clause.leans]
        return sum(len(clause.text) for clause in said) >= 8

    def _ends_with_colon(self, clause: Clause) -> bool:
        return clause.stop < self.size and self.tokens[clause.stop].text in "：:"

    def _is_pause(self, index: int) -> bool:
        if self.tokens[index].text not in PAUSES:
            return False
        around = self.tokens[max(index - 1, 0) : index + 2 : 2]
        # 20:00, 3:1 and 1,200 are numbers.
        return self.tokens[index].text in "，；;" or any(t.tag != "number" for t in around)

    def _text(self, start: int, stop: int) -> str:
        return "".join(token.text for token in self.tokens[start:stop])
