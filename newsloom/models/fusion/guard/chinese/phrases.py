"""The phrases inside a Chinese clause that nothing else depends on."""

from collections.abc import Iterator

from newsloom.models.fusion.guard.chinese import lexicon
from newsloom.models.fusion.guard.chinese.clauses import Clause, Clauses

_LONGEST_ITEM = 12
_LONGEST_TITLE = 20
_INSIDE_TITLE = ("n", "j", "b", "vn", "a", "s", "f", "x", "upper", "title", "l")


def optional_phrases(clauses: Clauses) -> Iterator[range]:
    for span in clauses.enclosed:
        if lexicon.GLOSS.match(clauses.text(span.start, span.stop)) and span.start:
            yield span
    for clause in clauses.all:
        yield from _fillers(clauses, clause)
        yield from _list_tails(clauses, clause)
        yield from _titles(clauses, clause)
        if not (lexicon.AMOUNT.search(clause.text) and clause.text.count("的")):
            yield from clauses.find(lexicon.VISITING, clause)
        yield from _circumstances(clauses, clause)


def _fillers(clauses: Clauses, clause: Clause) -> Iterator[range]:
    """[正式]开通, [著名]作家, [广东省]深圳市."""
    tokens = clauses.tokens
    for span in clauses.find(lexicon.EMPTY_ADVERB, clause):
        alone = span.start == clause.start or tokens[span.start - 1].text not in "非更最很较和、"
        if alone and tokens[span.stop].tag in ("v", "vn") and len(tokens[span.stop].text) > 1:
            yield span
    yield from clauses.find(lexicon.EMPTY_ADJECTIVE, clause)
    for index in range(clause.start, clause.stop - 1):
        if lexicon.PROVINCE.match(tokens[index].text) and lexicon.CITY.match(
            tokens[index + 1].text
        ):
            yield range(index, index + 1)


def _circumstances(clauses: Clauses, clause: Clause) -> Iterator[range]:
    """[3日][在京]发布, [由某会主办的]展览. A figure keeps its day and its place."""

    def is_free(span: range) -> bool:
        rest = clauses.text(span.stop, clause.stop)
        if lexicon.INTRODUCES.search(rest) and not lexicon.AMOUNT.search(rest):
            said = clauses.text(clause.stop, clauses.size)
            return not (lexicon.RUNNING_TOTAL.search(said) and lexicon.AMOUNT.search(said))
        return not (lexicon.AMOUNT.search(rest) or lexicon.LIMITED.search(clause.text))

    def modifies_noun(span: range) -> bool:
        """As in 1日出版的杂志, which is nothing without its date."""
        return any(token.text == "的" for token in clauses.tokens[span.stop : span.stop + 3])

    for span in clauses.find(lexicon.DATE_INSIDE, clause):
        if span.start == clause.start and clause.leans:
            continue  # 当前形势下
        if (
            is_free(span)
            and not modifies_noun(span)
            and clauses.is_only_date(span.start, span.stop)
        ):
            yield span
    for span in clauses.find(lexicon.VENUE, clause):
        tags = [token.tag for token in clauses.tokens[span.start : span.stop]]
        is_place = clauses.tokens[span[-1]].text in "上时" or "v" not in tags
        if is_place and is_free(span) and not modifies_noun(span) and span.start > clause.start:
            yield span
    yield from filter(is_free, clauses.find(lexicon.DESCRIPTION, clause))


def _list_tails(clauses: Clauses, clause: Clause) -> Iterator[range]:
    """甲[、乙、丙]等9部门. The 等 still says that there are more."""
    tokens = clauses.tokens
    for stop in range(clause.start, clause.stop):
        if tokens[stop].text not in ("等", "等地"):
            continue
        item_end = stop
        for index in range(stop - 1, clause.start, -1):
            token = tokens[index]
            if token.text == "、":
                # Not where a number counts the whole list, nor between one person's two offices.
                counted = any(each.tag in ("number", "m") for each in tokens[clause.start : index])
                if counted or lexicon.OFFICE.search(tokens[index - 1].text):
                    break
                yield range(index, item_end)
                item_end = index
            elif token.tag in ("v", "p", "uj", "d", "number", "m", "mark") or (
                len(clauses.text(index, item_end)) > _LONGEST_ITEM
            ):
                break


def _titles(clauses: Clauses, clause: Clause) -> Iterator[range]:
    """局长[、书记]张三 and [国家主席]张三."""
    tokens = clauses.tokens
    for name in range(clause.start + 1, clause.stop - 1):
        person = tokens[name].tag == "nr" and len(tokens[name].text) > 1
        if not (person and lexicon.OFFICE.search(tokens[name - 1].text)):
            continue
        start = name
        while start > clause.start and _is_in_title(clauses, start - 1):
            start -= 1
            if tokens[start].text == "、":
                yield range(start, name)
        opens = start == clause.start or lexicon.DATE.match(clauses.text(clause.start, start))
        speaks = lexicon.SPEAKS.search(clauses.text(name, clause.stop))
        if opens and not speaks and len(clauses.text(start, name)) <= 2 * _LONGEST_TITLE:
            yield range(start, name)


def _is_in_title(clauses: Clauses, index: int) -> bool:
    token = clauses.tokens[index]
    if token.text == "、":
        return bool(index and lexicon.OFFICE.search(clauses.tokens[index - 1].text))
    if token.text in "经由据与同向和应受":
        return False
    return token.tag != "nr" and token.tag.startswith(_INSIDE_TITLE) and token.tag != "number"
