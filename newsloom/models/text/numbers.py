"""The number reader: values in digits or words, their units, and tolls of people."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from text_to_num import text2num

from newsloom.lexical.scripts import HAN, count_han, fold
from newsloom.lexical.vocabulary import FUNCTION_WORDS
from newsloom.lexical.words import stem


class Number(NamedTuple):
    """`unit` is a currency sign, "%", "magnitude", or the stem of the word counted, or ""."""

    text: str
    start: int
    end: int
    value: float
    unit: str
    # "dead", "injured" or "missing", if the number counts such people.
    toll: str = ""


_DIGITS = r"(?<![\d.])\d{1,15}(?:,\d{3}(?!\d)){0,5}(?:\.\d{1,9})?(?!\d)"
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_SCALES |= {"trillion": 1e12, "k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12}
_SCALE = "dozen|hundred|thousand|million|billion|trillion"
_SPELLED = (
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    "|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    "|hundred|thousand|million|billion"
)
# The lookahead changes no match. It only passes over most of the text sooner.
_ENGLISH = re.compile(
    r"(?=\d|\b(?:h[au]|an? [dt]|ze|on|t[we]|th[rio]|f[oi]|s[ie]|e[il]|ni|[mb]il))(?:"
    rf"(?P<digits>{_DIGITS})(?:[ -]?(?P<scale>{_SCALE}|bn|mn|tn)\b|(?P<letter>[kmb])\b)?"
    rf"|\b(?P<some>half a|an?|two|three) (?P<round>dozen|trillion|(?<=half a )(?:{_SCALE}))\b"
    rf"|\b(?<!no )(?<!no-)(?:{_SPELLED})(?:(?:[ -]| and )(?:{_SPELLED})\b){{0,12}}\b)"
)
_NUMERALS = "零〇一二两三四五六七八九十百千万亿"
_CHINESE = (
    rf"(?P<percent>百分之)?(?P<number>(?:{_DIGITS}(?:[十百千万亿]{{1,3}}\d{{0,4}}){{0,4}}"
    rf"|(?<![第周期{_NUMERALS}])[{_NUMERALS}]{{1,20}}(?:点[{_NUMERALS[:12]}]{{1,9}}(?![十分刻]))?)"
    r"(?:[多余]?[万亿]{1,2})?)[多余]?"
)
# Numerals stand in many ordinary words, such as 一直 and 十分, so they need a measure word.
_MEASURE_WORD = (
    "[美欧日港]元|英镑|公[里斤顷]|千米|小时|分钟|个月"
    "|[人名位个例起次家户辆架艘座所条项件场只头间栋枚份张台岁年月日号天周点时级米吨元倍成死伤%]"
)
_CURRENCIES = {"dollar": "$", "美元": "$", "euro": "€", "欧元": "€", "英镑": "£", "yuan": "元"}
_UNITS = _CURRENCIES | {"percent": "%", "per cent": "%", "名": "人", "位": "人"}
_UNIT_BEFORE = re.compile(r"(?:([$£€¥₹]) ?|(magnitude)(?: of |[ -]))$")
_UNIT_AFTER = re.compile(r" ?(%|per cent)|[ -]?([a-z]{2,})")

_ABOUT = (
    r"(?:(?:at least|more than|over|about|around|nearly|almost|some|up to|an estimated"
    r"|as many as|another|all|a) )?"
)
_NOT_PEOPLE = frozenset(
    map(stem, "$ £ € ¥ ₹ % magnitude year month week day hour minute pm mile km cent pound".split())  # noqa: SIM905
)
_REACHES = r"\b[^;]{0,90}?\b(?:to|at|of|from|reached|hit|passed|topped|is|was|now)"
# For each toll: what stands before its number, and what stands after it.
_ENGLISH_TOLLS = {
    "dead": (
        r"kill(?:ed|ing|s)?|claim(?:ed|ing) the lives of|deaths of"
        rf"|(?:death toll|(?:(?<=^)|(?<=the )|(?<=official ))toll(?! (?:road|bridge|for|on))"
        rf"|number of (?:dead|deaths|fatalities|(?:people|those) killed)){_REACHES}",
        "killed|dead|died|die|dies|deaths|fatalities|lives|drowned|perished",
    ),
    "injured": (
        r"injur(?:ed|ing|es)|wound(?:ed|ing|s)"
        rf"|number of (?:people |those )?(?:injured|wounded){_REACHES}",
        "injured|wounded|hurt|injuries",
    ),
    "missing": (rf"number of (?:people |those )?missing{_REACHES}", "missing|unaccounted"),
}
_CHINESE_TOLLS = {
    "dead": "死亡|遇难|丧生|身亡|罹难|丧命|死",
    "injured": "受伤|[轻重]+伤|伤(?!亡)",
    "missing": "失踪|失联|下落不明",
}
_TOLL_SIGN = re.compile(
    "kill|dead|death|die|fatal|lives|drown|perish|toll|injur|wound|hurt|missing|unaccounted"
    "|[死难亡丧伤失落]"
)
_CONTEXT_CHARS = 130


def read_numbers(text: str, language: str) -> list[Number]:
    """The cardinal numbers of a text, in order. Other languages are read for digits only."""
    # "İ" is the one letter that grows in lower case.
    plain = text.replace("İ", "I").lower()
    if language == "zh" and count_han(text):
        plain = fold(plain)
        found, toll_of = _chinese_numbers(plain), _chinese_toll
    else:
        found, toll_of = _english_numbers(plain), _english_toll
    figures, numbers = list(found), []
    has_toll = figures and _TOLL_SIGN.search(plain)
    for start, end, value, unit in figures:
        if language not in FUNCTION_WORDS and not text[start].isdigit():
            continue
        before, after = plain[max(0, start - _CONTEXT_CHARS) : start], plain[end : end + 60]
        counts_people = has_toll and unit not in _NOT_PEOPLE and value.is_integer()
        toll = toll_of(before, after) if counts_people else ""
        numbers.append(Number(text[start:end], start, end, value, unit, toll))
    return numbers


def tolls(text: str, language: str) -> dict[str, Number]:
    """The first figure that the text gives for the "dead", the "injured" and the "missing"."""
    numbers = reversed(read_numbers(text, language))
    return {number.toll: number for number in numbers if number.toll}


def _english_numbers(text: str) -> Iterator[tuple[int, int, float, str]]:
    position = 0
    while match := _ENGLISH.search(text, position):
        start, position = match.span()
        sign = _UNIT_BEFORE.search(text, max(0, start - 14), start)
        if match["digits"]:
            # "$5m" is five million, and "5m" may be five metres.
            scale = match["scale"] or (sign and match["letter"]) or ""
            value = round(float(match["digits"].replace(",", "")) * _SCALES.get(scale, 1), 9)
        elif match["some"]:
            some = {"half a": 0.5, "two": 2, "three": 3}.get(match["some"], 1)
            value = some * _SCALES[match["round"]]
        else:
            value, length = _longest_spelled(match[0])
            position = start + length
        after = _UNIT_AFTER.match(text, position)
        word = (after[1] or after[2]) if after else ""
        unit = "" if word in FUNCTION_WORDS["en"] else _UNITS.get(word) or stem(word)
        unit = (sign[1] or sign[2]) if sign else _UNITS.get(unit, unit)
        yield start, position, float(value), unit


def _longest_spelled(words: str) -> tuple[float, int]:
    """The value and length of the first number: "two and three" holds two of them."""
    for word in reversed(list(re.finditer(r"\b(?!and\b)\w+", words))):
        try:
            return text2num(words[: word.end()], "en"), word.end()
        except ValueError:
            continue
    return 0, len(words)


def _chinese_numbers(text: str) -> Iterator[tuple[int, int, float, str]]:
    for match in re.finditer(_CHINESE, text):
        written = re.sub("[,多余]", "", match["number"])
        measure = re.match(f" ?({_MEASURE_WORD})", text[match.end() : match.end() + 4])
        spelled = not written[0].isdigit()
        if spelled and not (measure or match["percent"] or len(written) > 2):
            continue
        if (value := _chinese_value(written)) is None:
            continue
        following = re.match(f"[{HAN}％]?", text[match.end() : match.end() + 1])
        unit = measure[1] if measure else following[0] if following else ""
        unit = "%" if match["percent"] or unit == "％" else _UNITS.get(unit, unit)
        yield *match.span(), value, "" if unit in FUNCTION_WORDS["zh"] and not measure else unit


def _chinese_value(written: str) -> float | None:
    digits = written.rstrip("万亿")
    if re.fullmatch(r"[\d.]+", digits):
        scale = 1e4 ** written.count("万") * 1e8 ** written.count("亿")
        return round(float(digits) * scale, 9)
    # 三四 means "three or four".
    if re.fullmatch(f"[{_NUMERALS[2:12]}]{{2}}[十百千万]?", written):
        return None

    from cn2an import cn2an  # Slow to import, and most Chinese figures are in digits.

    try:
        return float(cn2an("一" + written if written[0] in "百千万" else written, "smart"))
    except (ValueError, KeyError, IndexError):
        return None


def _english_toll(before: str, after: str) -> str:
    if after.startswith("-") or re.match(r" ?[ap]\.?m\b|:\d", after):
        return ""
    between = rf"(?:(?!and |after |when |as |that |{_SPELLED})[a-z]+ ){{0,4}}?"
    # In "killed 3 and injured 12", the 3 is not injured: that verb has a number of its own.
    its_own = rf"(?! {_ABOUT}(?:\d|(?:{_SPELLED})\b))"
    for kind, (verb, _) in _ENGLISH_TOLLS.items():
        told = re.search(rf"\b(?:{verb}) {_ABOUT}$", before)
        if told and not before.endswith("from "):
            return kind
    is_date = re.search(r"\b(?:in|since|of) $", before) and re.match(r"(?: the| an?|,) ", after)
    for kind, (_, state) in _ENGLISH_TOLLS.items():
        if not is_date and re.match(rf" {between}(?:{state})\b{its_own}", after):
            return kind
    return ""


def _chinese_toll(before: str, after: str) -> str:
    for kind, state in _CHINESE_TOLLS.items():
        if re.match(rf"(?:人|[名位]\w{{1,5}}?)?(?:已|仍|不幸|确认|当场)*(?:{state})", after):
            return kind
    for kind, state in _CHINESE_TOLLS.items():
        rises = r"(?:由\d+人)?[^\W\d]{0,8}?[至到为达]"
        told = re.search(rf"(?:{state})(?:者?(?:人数|人员)?{rises})?$", before)
        if told and after.startswith(("人", "名")):
            return kind
    return ""
