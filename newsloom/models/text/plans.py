"""What a sentence says is still to come, and whether another reports it as done.

The judge of facts sees that "will vote on Tuesday" and "voted on Tuesday" tell one thing. Tense
and the calendar say which of them is the news.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import lru_cache
from itertools import chain

from newsloom.lexical.scripts import fold
from newsloom.lexical.vocabulary import FUNCTION_WORDS, MONTHS, SPEECH_VERBS, WEEKDAYS
from newsloom.lexical.words import stem

_LONGEST_TEXT = 500
# How alike the judge must find a plan and a report: with a day in common, a verb, or neither.
ALIKE_ON_THE_DAY, _ALIKE_IN_VERB, _ALIKE = 0.1, 0.25, 0.75
# Dates are in UTC. A day is over in Taipei at 16:00, and in Chicago at 06:00 the next morning.
_CLOCKS = {"zh": timedelta(hours=8), "en": timedelta(hours=-6)}

_FUTURE = (
    r"will|(?:set|(?:is|are) due|expected|scheduled|slated|poised|about|going|is|are"
    r"|plan(?:s|ning)?|prepar(?:es?|ing)|intends?) to"
)
# A headline leaves out the "is" of "Senate is to vote".
_ENGLISH_PLAN = re.compile(
    rf"\b(?:{_FUTURE}|could|may|might|(?-i:(?<=\w )(?P<bare>to)))"
    r"(?: (?:be|also|soon|now|\w+ly))* (?P<verb>[a-z]+)(?<!ing)\b",
    re.IGNORECASE,
)
_GUESS = r"could|(?-i:may)|might|would|won['’]t|will not"
_ENGLISH_AHEAD = re.compile(rf"\b(?:{_FUTURE}|{_GUESS}|ahead of|upcoming|tomorrow)\b", re.I)
_ENGLISH_GUESS = re.compile(_GUESS, re.IGNORECASE)
_ENGLISH_CLAUSE = re.compile(r"[;:—–]|,? (?:after|as|but|while|when|following|amid) ")
_ENGLISH_SAID = re.compile(r",[^,]*\b(?:said|says?|told|announced|according)\b.*")
# Each irregular verb that news is often about, before its past forms.
_VERB_FORMS = """begin began begun, bring brought, buy bought, choose chose chosen, come came,
    cut cut, fall fell fallen, fly flew flown, give gave given, go went gone, hear heard, hit hit,
    hold held, leave left, lose lost, make made, meet met, pay paid, quit quit, rise rose risen,
    say said, sell sold, send sent, shut shut, speak spoke spoken, strike struck,
    swear swore sworn, take took taken, tell told, win won, withdraw withdrew withdrawn"""
_IRREGULAR = {
    past: verb for verb, *pasts in map(str.split, _VERB_FORMS.split(",")) for past in pasts
}
_FRONTED_DAYS = (*(f"On {each.title()}" for each in WEEKDAYS["en"]), "Today", "Tomorrow")
_ENGLISH_DAY = re.compile(
    rf"(?<!last )(?<!next )\b(?P<weekday>{'|'.join(WEEKDAYS['en'])})\b"
    r"|\b(?P<near>today|tonight|tomorrow)\b"
    rf"|\b(?P<month>{'|'.join(each[:3] for each in MONTHS)})[a-z]*\.? (?P<day>\d\d?)\b"
)

# 将 before a noun only marks the object, as in 将人带回.
_CHINESE_AHEAD = re.compile(
    "即将|将[于在会]|预[计定料]|[有可]望|(?<![模虚])拟|明[天日早晚(（]|下周|稍后"
    r"|(?<!原)(?:计划|打算|准备|定)[于在](?=[本今]?周|\d)"
)
# In 今天表示将修法, the day is that of the saying.
_CHINESE_SAYS = "|".join(f"(?<={verb})" for verb in (*SPEECH_VERBS["zh"], "宣布"))
_CHINESE_CLAUSE = re.compile(f"[，；。：！ ]|{_CHINESE_SAYS}")
# In 10日，两国将会谈, the day stands before its clause.
_CHINESE_FRONTED_DAY = re.compile(
    r"^((?:当地时间|[\d月日本周一二三四五六今明天上下午晚（）()])+)，"
)
_CHINESE_DONE = re.compile(r"已|了|正[式在]|[今昨][天日早晚晨(（]|\d日(?!起)|周[一二三四五六日]")
_CHINESE_DAY = re.compile(
    r"(?:(?P<month>\d\d?)月)?(?<![\d至到])(?P<day>\d\d?)[)）]?日(?![至到内])"
    r"|(?<![上下])(?:周|星期)(?P<weekday>[一二三四五六日])|(?P<near>[今明])[天日早晚]"
)
_RELATIVE_DAY = re.compile(
    r"\b(?:today|tonight|yesterday|tomorrow)\b|[今昨明][天日早晚晨](?![(（]?\d+[月日)）])"
)


@dataclass(frozen=True)
class Tenses:
    # The clauses that look ahead, and whether one of them is more than a guess.
    plans: tuple[str, ...]
    is_firm: bool
    # The stems of verbs.
    planned: frozenset[str]
    done: frozenset[str]
    # The weekdays and dates of its firm plans, and all that it names.
    planned_days: frozenset[str]
    days: frozenset[str]


@lru_cache(maxsize=4_096)
def read_tenses(text: str, language: str) -> Tenses:
    read = {"en": _english_clauses, "zh": _chinese_clauses}.get(language)
    clauses = list(read(text[:_LONGEST_TEXT])) if read else []
    plans = {clause: verbs for clause, ahead, verbs in clauses if ahead}
    firm = [clause for clause, verbs in plans.items() if verbs and not _ENGLISH_GUESS.match(clause)]
    return Tenses(
        plans=tuple(plans),
        is_firm=bool(firm),
        planned=frozenset(chain(*plans.values())),
        done=frozenset(verb for _, ahead, verbs in clauses if not ahead for verb in verbs),
        planned_days=_day_names(firm, language),
        days=_day_names([clause for clause, _, _ in clauses], language),
    )


def carries_out(plan: str, report: str, language: str, alike: float) -> bool:
    """Whether `report` tells as done what `plan` expects. `alike` is the judge's `told`."""
    before, after = read_tenses(plan, language), read_tenses(report, language)
    same_verb = before.planned & after.done - after.planned - before.done
    same_day = before.planned_days & after.days - after.planned_days
    only_tense_differs = before.is_firm and not before.done and not after.plans
    return bool(after.done) and (
        (bool(same_day) and alike >= ALIKE_ON_THE_DAY)
        or (bool(same_verb) and alike >= _ALIKE_IN_VERB)
        or (only_tense_differs and alike >= _ALIKE)
    )


def has_expired(text: str, language: str, published: datetime, now: datetime) -> bool:
    """Whether the text looks ahead to a day that is over."""
    written, today = _local_date(published, language), _local_date(now, language)
    if written == today:
        return False
    for clause in read_tenses(text, language).plans:
        days = [_date(match, written) for match in _days(clause, language)]
        if (coming := [day for day in days if day and day >= written]) and max(coming) < today:
            return True
    return False


def its_today(text: str, language: str, published: datetime | None) -> date | None:
    """The day that the text counts from, if it says "today" or "yesterday" without the date."""
    return _local_date(published, language) if published and _RELATIVE_DAY.search(text) else None


def _local_date(time: datetime, language: str) -> date:
    return (time + _CLOCKS.get(language, timedelta())).date()


def _english_clauses(text: str) -> Iterator[tuple[str, bool, list[str]]]:
    """Each clause is parted where it starts to look ahead."""
    is_headline = not text.rstrip("\"”’'").endswith((".", "!"))
    for clause in _ENGLISH_CLAUSE.split(text):
        plans = list(_ENGLISH_PLAN.finditer(clause))
        plan = next((each for each in plans if not each["bare"]), None)
        if plans and not plan and is_headline and _follows_subject(plans[0]):
            plan = plans[0]
        ahead = plan or _ENGLISH_AHEAD.search(clause)
        before = clause[: ahead.start()] if ahead else clause
        done = _past_verbs(before, is_headline)
        yield before, False, done
        if ahead:
            verb = plan["verb"].lower() if plan else None
            verbs = [stem(_IRREGULAR.get(verb, verb))] if verb else []
            # In "On Monday the senate will vote", the day is the plan's.
            fronted = not done and clause.startswith(_FRONTED_DAYS)
            rest = _ENGLISH_SAID.sub("", clause[ahead.start() :])
            yield f"{rest} {before}" if fronted else rest, True, verbs


def _follows_subject(bare: re.Match[str]) -> bool:
    """As in "Senate to vote", and not "Senate refuses to vote" or "What to know"."""
    before = bare.string[: bare.start()]
    neighbours = {before.split()[-1].lower(), bare["verb"].lower()}
    has_verb = _past_verbs(before, is_headline=len(before.split()) > 1)
    return not has_verb and neighbours.isdisjoint(FUNCTION_WORDS["en"])


def _past_verbs(clause: str, is_headline: bool) -> list[str]:
    """A headline tells the past in the present tense."""
    endings = ("ed", "s") if is_headline else ("ed",)
    words = re.findall(r"(?<!not )(?<!n['’]t )(?<!to )(?<!be )(?<!the )\b[a-z]+", clause.lower())
    return [
        stem(_IRREGULAR.get(word, word))
        for word in words
        if word in _IRREGULAR or (word.endswith(endings) and len(word) > 3)
    ]


def _chinese_clauses(text: str) -> Iterator[tuple[str, bool, list[str]]]:
    """Chinese has no tense, so a verb is done only beside a day or a word such as 已."""
    import rjieba

    for clause in _CHINESE_CLAUSE.split(_CHINESE_FRONTED_DAY.sub(r"\1", fold(text))):
        ahead, done = _CHINESE_AHEAD.search(clause), _CHINESE_DONE.search(clause)
        if not (ahead or done or "将" in clause):
            continue
        tagged = rjieba.tag(clause)
        start = ahead.start() if ahead else None
        offset, verbs = 0, []
        for (word, tag), (_, next_tag) in zip(tagged, [*tagged[1:], ("", "")], strict=True):
            if start is None and word == "将" and next_tag.startswith(("v", "d", "p", "t", "ad")):
                start = offset
            if tag == "v" and len(word) > 1:
                verbs.append((offset, word))
            offset += len(word)
        if start is not None:
            yield clause, True, [word for at, word in verbs if at > start][:2]
        elif done and not re.search("[未没]", clause):
            yield clause, False, [word for _, word in verbs]


def _days(clause: str, language: str) -> Iterator[re.Match[str]]:
    return (_CHINESE_DAY if language == "zh" else _ENGLISH_DAY).finditer(clause.lower())


def _day_names(clauses: Iterable[str], language: str) -> frozenset[str]:
    found = (match for clause in clauses for match in _days(clause, language))
    names = (match["weekday"] or match["day"] or match["near"] for match in found)
    return frozenset(name.replace("tonight", "today") for name in names)


def _date(named: re.Match[str], written: date) -> date | None:
    """The first such day from `written` on, within a month."""
    coming = [written + timedelta(days) for days in range(28)]
    if named["near"]:
        return coming[named["near"] in ("tomorrow", "明")]
    if weekday := named["weekday"]:
        names = WEEKDAYS["en"] if weekday.isascii() else tuple("一二三四五六日")
        return next(day for day in coming if names[day.weekday()] == weekday)
    month = named["month"]
    return next(
        (
            day
            for day in coming
            if day.day == int(named["day"])
            and month in (None, str(day.month), MONTHS[day.month - 1][:3])
        ),
        None,
    )
