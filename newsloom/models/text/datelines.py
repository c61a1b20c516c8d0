"""Datelines and agency credits in the languages that have no judge, known by their shape.

A name before a bracket or a dash may be the report's subject, as in "Ana Roth (SPD) - Ministerin
seit Mai - tritt zurück". So a dateline needs two signs, and in doubt it stays.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import regex

from newsloom.models.text.sentences import Bounds

# The international agencies, and the national ones of the most published languages.
_AGENCY = (
    "(?:AFP|AP|Reuters|UPI|Xinhua|Bloomberg|CNN|dpa|epd|KNA|SID|ots|APA|sda|SDA|ats|awp|Keystone"
    "|ANP|Belga|BELGA|EFE|Efe|Europa Press|EUROPA PRESS|Lusa|ANSA|AGI|Adnkronos|askanews|PAP|ČTK"
    "|TASR|MTI|AGERPRES|Hina|STA|TT|NTB|STT|[Rr]itzau|AA|DHA|İHA|ANTARA|Bernama|TTXVN|Kyodo|Yonhap"
    "|PTI|ANI|IANS|ТАСС|РИА Новости|Рейтер|Интерфакс|INTERFAX|Укрінформ|БЕЛТА|БТА|رويترز|أ ف ب"
    "|भाषा|연합뉴스|뉴시스|뉴스1|ロイター|共同|時事)"
)
_CREDIT = rf"{_AGENCY}(?:[/ .-][\w.-]{{1,12}}){{0,2}}"
_WORD = r"[\p{Lu}\p{Lo}][\w'’-]{0,24}+"
_NAME = rf"(?:\p{{Lu}}\w{{0,2}}\. )?{_WORD}(?:[ /](?:\p{{Ll}}{{1,3}} )?{_WORD}){{0,3}}"
_CAPITALS = r"\p{Lu}[\p{Lu}'’-]{2,24}+(?:[ /]\p{Lu}[\p{Lu}'’-]{0,24}+){0,3}(?!\w)"
_REGION = rf"(?:, {_NAME}| \({_NAME}\)(?= ?[(,]))?"
_DATE = r"[,.] \d\d?\.? (?:de )?[\p{L}\p{M}]{2,10}\.?(?: (?:de )?\d{4})?"
_BRACKET = r" ?(?:\(\w[^()\n]{1,30}\)|/\w[^/\n]{1,30}/)"
_DASH = r"(?:\.? ?(?:[—–―]|--)|(?:\.| |\. )-(?= )) ?"
# Whatever follows, no report starts like one of these.
_CERTAIN = (
    rf"\({_CREDIT}\){_DASH}{_CAPITALS}{_DATE}{_DASH}",
    rf"(?:{_NAME}{_REGION}{_DATE} |{_CAPITALS}{_REGION} )?[(/]{_CREDIT}[)/](?:{_DASH}|[.:]? )",
    rf"{_WORD}(?:/{_WORD})* \({_CREDIT}\){_DASH}",
    rf"{_NAME}{_REGION}{_DATE}(?:{_DASH}{_CREDIT}\. | {_CREDIT}{_DASH})",
    rf"{_CAPITALS}{_REGION}{_DATE}{_BRACKET}(?:{_DASH}|\. )",
    rf"[(\[［【][^\n()\[\]［］【】]{{0,20}}(?<=[=＝\s\p{{Katakana}}\p{{Han}}]){_AGENCY}[)\]］】]"
    rf"(?: \w{{2,4}} \w{{2,3}} =|{_DASH})? ?",
)
# These are datelines unless their dash is the first of a pair.
_LIKELY = (
    rf"{_NAME}{_REGION} ?\({_CREDIT}\){_DASH}",
    rf"{_NAME}{_REGION}{_DATE}{_BRACKET}{_DASH}",
    rf"{_CAPITALS}{_REGION}(?:{_DATE}|{_BRACKET}){_DASH}",
)
_OPENS = r"\s*(?=[\p{Lu}\p{Lo}\d\p{Pi}\p{Ps}»\"'¿¡])"
_NO_SECOND_DASH = r"(?![^.!?\n]{0,200}(?:[—–―]| --? ))"
_DATELINE = (
    rf"(?:{'|'.join(_CERTAIN)}|(?:{'|'.join(_LIKELY)}){_NO_SECOND_DASH}"
    rf"|(?<bare>{_CAPITALS}){_REGION}{_DASH}{_NO_SECOND_DASH}(?=(?<next>\p{{Lu}}\p{{Ll}}*+)\b)"
    rf"|[•●▪■□◆▲►]){_OPENS}"
)
_SIGN_OFF = rf"[(\[]?{_CREDIT}(?:[,/] ?{_CREDIT})*[)\]]\.?|©.*"
# Articles and prepositions are this short, and names seldom are.
_SHORT_WORD = 3
_CHARS_SEARCHED = 5_000


def true_starts(title: str, text: str, bounds: Sequence[Bounds]) -> Iterator[int | None]:
    """Where each sentence starts after its dateline, or None if it is all dateline or credit.

    A dateline may hold full stops, and so run over several of `bounds`.
    """
    dateline, sign_off = _patterns()
    after = 0
    for number, (start, end) in enumerate(bounds):
        found = dateline.match(text, start) if start >= after else None
        if found and (not found["bare"] or (number == 0 and _is_place(found, title, text))):
            after = found.end()
        yield None if after >= end or sign_off.fullmatch(text, start, end) else max(start, after)


def _is_place(found: regex.Match[str], title: str, text: str) -> bool:
    """Whether capitals with no date or agency are a place, and not an acronym or a speaker.

    Those are in capitals wherever they recur, and before a name the dash may join the two.
    """
    rest = f"{title} {text[found.end() : _CHARS_SEARCHED]}"
    word = found["next"]
    is_plain_word = len(word) <= _SHORT_WORD or f" {word.lower()} " in rest
    return len(found["bare"]) > 3 and found["bare"] not in rest and is_plain_word


@cache
def _patterns() -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    """They are slow to compile, and English and Chinese never need them."""
    return regex.compile(_DATELINE), regex.compile(_SIGN_OFF)
