"""Dates as people and feeds spell them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from newsloom.errors import InputError
from newsloom.ingest.cleaning import is_chinese, quoted

_NO_DATE = frozenset(["", "-", "n/a", "na", "nan", "nat", "none", "null", "unknown", "\\n"])
_NUMBER = re.compile(r"\d{1,13}(\.\d+)?", re.ASCII)
_DAY_AND_MONTH = re.compile(r"(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)\2(?:\d{4}|\d\d)\b")
_CHINESE_DAY = re.compile(r"(\d{4}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?[日号]?")
_CHINESE_TIME = re.compile(r"(\d\d?)[时点時](?:(\d\d?)分?)?(?:(\d\d?)秒)?")
_CHINESE_WEEKDAY = re.compile(r"[(（]?(?:星期|周|週)[一二三四五六日天][)）]?,?")
_CHINESE_HALF_DAY = re.compile(r"(上午|下午|晚上) ?([\d:]+)")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001 (a spreadsheet's times have no zone)
_ZONE_HOURS = {
    **{"UT": 0, "UTC": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2},
    **{"EET": 2, "EEST": 3, "MSK": 3, "IST": 5.5, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9},
    **{"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "HST": -10, "AKST": -9, "AKDT": -8},
    **{"PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "CST": -6, "CDT": -5, "EST": -5, "EDT": -4},
}


def parse_date(
    value: object, *, zone: tzinfo = UTC, day_first: bool | None = None, context: str = ""
) -> datetime | None:
    """The time in UTC, or None for an empty value.

    A time without a zone is in `zone`. `CST` is China's time if `context`, the text that is being
    dated, is Chinese. 01/02/2024 is refused unless `day_first` says which way to read it.
    """
    spelled = " ".join(str(value).split())
    if value is None or spelled.lower() in _NO_DATE:
        return None
    try:
        if isinstance(value, date):
            moment = value if isinstance(value, datetime) else datetime.combine(value, time())
        else:
            moment = _from_number(spelled) or _from_words(spelled, zone, day_first, context)
        # Go and .NET write the year 1 for a time that was never set.
        if moment.year == 1:
            return None
        return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)
    except InputError:
        raise
    except (ValueError, ArithmeticError, OSError):
        raise InputError(f"{quoted(value)} is not a date; write it as 2026-10-06T08:00Z") from None


def find_day_first(values: Iterable[object]) -> bool | None:
    """Whether a file puts the day first, if dates such as 31/01/2024 show it and all agree."""
    matches = filter(None, (_DAY_AND_MONTH.search(str(value)[:100]) for value in values))
    orders = {int(m[1]) > 12 for m in matches if max(int(m[1]), int(m[3])) > 12}
    return orders.pop() if len(orders) == 1 else None


def _from_number(spelled: str) -> datetime | None:
    if not _NUMBER.fullmatch(spelled):
        return None
    number = float(spelled)
    if 10_000 <= number < 80_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if 1e8 <= number < 4e9:
        return datetime.fromtimestamp(number, UTC)
    # Twelve digits are more likely 202610060800 than milliseconds before 2001.
    return datetime.fromtimestamp(number / 1000, UTC) if number >= 1e12 else None


def _from_words(spelled: str, zone: tzinfo, day_first: bool | None, context: str) -> datetime:
    if len(spelled) > 100:
        raise ValueError(spelled)
    if not spelled.isdigit():
        with suppress(ValueError):
            return datetime.fromisoformat(spelled)

    from dateutil import parser

    numeric = _DAY_AND_MONTH.search(spelled)
    if numeric and numeric[2] == ".":
        day_first = True
    elif numeric and day_first is None:
        first, second = int(numeric[1]), int(numeric[3])
        if first != second and max(first, second) <= 12:
            raise InputError(
                f"{quoted(spelled)} could have the day or the month first; write it as 2026-10-06"
            )

    def find_zone(name: str | None, offset: int | None) -> tzinfo | None:
        if offset is not None:
            return timezone(timedelta(seconds=offset))
        if name is None or name in (datetime(2026, m, 1, tzinfo=zone).tzname() for m in (1, 7)):
            return None
        if name == "CST" and is_chinese(context):
            return timezone(timedelta(hours=8))
        if name not in _ZONE_HOURS:
            raise InputError(f"{quoted(spelled)} has an unknown time zone; write it as +08:00")
        return timezone(timedelta(hours=_ZONE_HOURS[name]))

    moment = parser.parse(
        _in_western_spelling(spelled),
        default=datetime.min,  # noqa: DTZ901 (a year of 1 shows that none was given)
        dayfirst=bool(numeric and day_first),
        tzinfos=find_zone,
    )
    if moment.year < 1000:
        raise ValueError(spelled)
    return moment


def _in_western_spelling(spelled: str) -> str:
    spelled = _CHINESE_DAY.sub(r"\1-\2-\3 ", _CHINESE_WEEKDAY.sub(" ", spelled.replace("：", ":")))
    spelled = _CHINESE_TIME.sub(lambda m: ":".join(n.zfill(2) for n in m.groups("0")), spelled)
    spelled = _CHINESE_HALF_DAY.sub(lambda m: m[2] + (" AM" if m[1] == "上午" else " PM"), spelled)
    # dateutil reads GMT+8 as POSIX does, eight hours behind. JavaScript adds the zone's name.
    return re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)|\([^()]*\)$", "", spelled)
