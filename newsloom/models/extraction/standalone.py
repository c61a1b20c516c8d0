"""Whether a sentence can be read out of its article, judged from its own words."""

import re
from enum import IntEnum

from newsloom.models.extraction.notices import is_notice
from newsloom.models.text.sentences import SPEECH_VERB, ends_sentence
from newsloom.models.text.words import FUNCTION_WORDS, UNSPACED_LANGUAGES, WORD


class Standing(IntEnum):
    ALONE = 0
    # It needs the sentence before it.
    DEPENDENT = 1
    # A heading, a list item, a question or a snippet that was cut off.
    FRAGMENT = 2
    # A caption, a notice or an advertisement.
    NOT_NEWS = 3


_LEANS_BACK = re.compile(
    r"""\W*(?:(?:He|She|It|They|His|Her|Its|Their|Those|These|Such|Others?|Another|A\ further
        | Both(?!\ \w+(?:\ \w+)?\ and) | Neither(?!.{1,50}\ nor\ )
        | Th(?:is|at)(?!\ (?:week|month|year|morning|weekend|season)))\b(?!\ [A-Z][a-z]+\ said)
      | (?:But|And|Or|Nor|Yet|So(?!\ far|-)|Still|Also|However|Meanwhile|Meantime|Instead|Then|Thus
        | Nevertheless|Nonetheless|Moreover|Furthermore|Besides|Otherwise|Therefore|Similarly
        | Likewise|Additionally|Consequently|Separately|Indeed|Plus|Hence|Rather|Afterwards?|Here
        | Even\ so | In\ (?:fact|other\ words|the\ meantime|any\ case)
        | In\ (?:addition|contrast|turn|response|all|return|particular|short),
        | For\ (?:example|instance) | As\ a\ result, | On\ the\ other\ hand | At\ the\ same\ time,
        | By\ (?:contrast|then|comparison) | Since\ then | Among\ (?:them|those) | Of\ course
        | The\ (?:latter|others?|same|rest|(?:former|result|reason|answer|problem)\ (?:is|was))
        | (?:Later|Earlier|Again|First|Second|Third|Finally|Overall|Elsewhere|There|Yes|No|Well),
        | (?:After|Before|Despite|With|Of|In|For|At|To|(?:Because|Many|Most|Some|None|All|One)\ of)
            \ (?:that|these|those|them|this,)
        | (?:Much|Most|Some|None|All|Part)\ of\ it)(?!\w))
    """,
    re.VERBOSE,
)
_CHINESE_LEANS_BACK = r"""(?x)\W*(?:
    [他她它](?!人)|其|该|这|那(?!不勒斯|曲)|此[外举后前次事类项时]|[对为因由至据与除如]此
    |但|而|且|并且|不过|然而|可是|同时|另外|另据|另一|所以|于是|因而|随后|之后|接着|然后|最后|再者|总之
    |比如|例如|上述|以上|前者|后者|两人|二人|双方|也|还|又|则|届时|期间|首先|同[日样]|当然|加之|甚至
    |尤其|特别是|相比之下|事实上|实际上|可见|不仅如此|值得一提|[一二三四五六七八九][是、]|第[二三四五][，、]
    |[一二三四五六七八九][)）]|下一步
    # Official prose leaves out a subject that the sentence before has named.
    |要|必须|坚持|加[强快大]|推[进动]|[优强深]化|完善|制定|提[升高]|落实|促进|健全|进一步|切实|着力|大力)"""
_CONTRAST = re.compile(
    r"[^,]{0,50}(?:, (?:however|meanwhile|though|too|for example|in turn),"
    r"| (?:called|calls|described|describes|denied|denies) (?:it|this|that as)\b)"
)
FINITE_VERB = r"""\b(?:[a-z]{2,}ed|is|are|was|were|has|have|had|will|would|can|could|may|said|says
    |won|lost|ran|rose|fell|took|made|met|hit|struck|left|began|broke|found|told|gave|held|sank|sent
    |set|cut|paid|sold|bought|shot|went|came|comes|led|became|fled|beat|swept|shut|drew|threw|saw)\b
    """
_BARE_NOUN = re.compile(
    rf"""(?:[^,]{{1,40}},\ t|T)he\ (?:(?!of\ )[a-z\d][\w-]*\ )??([a-z]+)
        (?:['’]s\ |\ (?:(?:[a-z]+ly|also|later|then|now)\ )?{FINITE_VERB})
    | (?:Under|In|After|During|At|With|For|According\ to)\ the\ ([a-z]+),""",
    re.VERBOSE,
)
# A story has one of each, so they need no introduction.
_SELF_EVIDENT = frozenset({"government", "police", "toll", "country", "economy", "world", "past"})
_ADDITION = re.compile(
    r"(?:\S+ ){1,4}(?:also|later|then|again) |[^，]{1,12}(?:还[表称说指将]|也|则)"
)
# Agencies date a picture in full, and a report by the day of the week alone.
_CAPTION_DATE = re.compile(r"day, [A-Z][a-z]+\.? \d\d?, \d{4}")
_QUOTATION = re.compile(r"""(?:“|``)[^”]*?(?:”|''|$)|"[^"]*(?:"|$)|「[^」]*(?:」|$)""")
_PERSONAL = re.compile(r" (he|she|his|her|him)\b")
_SOMEONE = re.compile(
    r"\b(?!\w+day\b|(?:January|February|March|April|May|June|July|August|October|\w+ember)\b)"
    r"(?!(?:Police|Officials|Authorities|Investigators|Prosecutors|Doctors|Witnesses)\b)"
    r"(?<!the )[A-Z][a-z]|\b(?!(?:later|earlier|after|other|never|under|over|whether|for)\b)"
    r"(?:\w*man|boy|girl|child|\w+(?:[eo]r|ist|ent|ant|ian|ial)|suspect|"
    r"victim|judge|chief|pilot|wife|husband|son|teen|person|who)\b"
)
_UNNAMED_SPEAKER = re.compile(rf"(?:,|”|''|\") (?:he|she|they) (?:{SPEECH_VERB})\b")
_NAMED_SPEAKER = re.compile(rf"\b(?:{SPEECH_VERB}|according to)\b|说|表示|称|指出|认为|介绍|告诉")
_WRITER = re.compile(r" (?:I|[Ww]e|[Yy]ou|[Oo]ur|[Yy]our|[Mm]y|me)[ ,'’]|我们|你|笔者|小编")
_CUT_OFF = re.compile(r"(?:\.\.\.|…|\[…\]|\. \. \.)\W{0,2}$")
_FULL_STOPS = frozenset("।۔؟։።။។")
_FEWEST_WORDS = 4
_NEVER_PUNCTUATED = frozenset({"th", "lo"})


def standing(text: str, language: str) -> Standing:
    if is_notice(text, language):
        return Standing.NOT_NEWS
    ended = ends_sentence(text) or text[-1] in _FULL_STOPS or language in _NEVER_PUNCTUATED
    lower_case = text[0].islower() and text.split(None, 1)[0].islower() and language == "en"
    shouted = language == "en" and text.isupper()
    words = len(WORD.findall(text[:60])) // (2 if language in UNSPACED_LANGUAGES else 1)
    if (
        words < 2
        or not ended
        or lower_case
        or shouted
        or _CUT_OFF.search(text[-9:])
        or text[0] in "，,;；)）"
        or text[-1] in "?？"
    ):
        return Standing.FRAGMENT
    dependent = words < _FEWEST_WORDS or _leans_back(text[:1_000], language)
    return Standing.DEPENDENT if dependent else Standing.ALONE


def polish(text: str) -> float:
    """From 0 to 1: how much of its value a sentence keeps for the way that it is written."""
    narration = _QUOTATION.sub(" ", text[:1_000])
    unbalanced = (
        text.count('"') % 2
        or text.count("“") + text.count("``") != text.count("”") + text.count("''")
        or text.count("(") != text.count(")")
    )
    faults = (
        (unbalanced, 0.6),
        (narration.endswith(("!", "！")), 0.6),
        (_WRITER.search(" " + narration), 0.6),
        (_CAPTION_DATE.search(narration), 0.6),
        (_ADDITION.match(narration), 0.85),
        (len(narration) < len(text) / 2, 0.8),
        (not text[0].isalnum(), 0.85),
    )
    kept = 1.0
    for found, share in faults:
        kept *= share if found else 1
    return kept


def bare_noun(text: str) -> str:
    """The noun of an English subject such as "the accord", which nothing around it explains."""
    match = _BARE_NOUN.match(text)
    noun = match[1] or match[2] if match else ""
    return "" if noun in _SELF_EVIDENT or noun in FUNCTION_WORDS["en"] else noun


def _leans_back(text: str, language: str) -> bool:
    narration = _QUOTATION.sub('"', text)
    opens_with_quotation = narration.startswith('"')
    if opens_with_quotation and sum(map(str.isalpha, narration)) < 2:
        return True
    if language == "zh":
        return bool(re.match(_CHINESE_LEANS_BACK, narration))
    if language != "en":
        return False
    if _LEANS_BACK.match(text) or _CONTRAST.match(narration):
        return True
    if opens_with_quotation and len(narration) < len(text) / 2:
        return bool(_UNNAMED_SPEAKER.search(narration)) or not _NAMED_SPEAKER.search(narration)
    speaker = _UNNAMED_SPEAKER.search(narration)
    if speaker and not _NAMED_SPEAKER.search(narration, 0, speaker.start()):
        return True
    pronoun = _PERSONAL.search(narration)
    if not pronoun:
        return False
    # "In his first speech, Okoro said" names its subject just after the pronoun.
    fronted = pronoun[1] in ("his", "her") and re.search(r"^[^,]*, (?:the )?[A-Z]", narration)
    before = narration[: pronoun.start()]
    opener, _, rest = before.partition(" ")
    return not (fronted or _SOMEONE.search(rest if _is_common(opener) else before))


def _is_common(word: str) -> bool:
    return word.rstrip(",").lower() in FUNCTION_WORDS["en"]
