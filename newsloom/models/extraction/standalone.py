"""Whether a sentence can be read out of its article, judged from its own words."""

import re
from enum import IntEnum

from newsloom.models.text.sentences import SPEECH_VERB, ends_sentence
from newsloom.models.text.words import FUNCTION_WORDS, UNSPACED_LANGUAGES, WORD


class Standing(IntEnum):
    ALONE = 0
    # It needs the sentence before it.
    DEPENDENT = 1
    # A heading, a list item or a snippet that was cut off.
    FRAGMENT = 2
    # A caption, a notice or an advertisement.
    NOT_NEWS = 3


# Each of these is matched against the sentence in lower case, after a space.
_NOTICE = re.compile(
    r"""[ (/](?:(?:click|tap)\ (?:here|on\ the|the\ link|below|to\ )
    | uses?\ (?:of\ )?cookies | cookie\ (?:policy|settings|preferences|notice)
    | (?:accept|allow|enable|disable|manage)\ (?:\w+\ )?(?:cookies|javascript)
    | our\ (?:\w+\ ){0,2}(?:newsletters?|privacy\ (?:policy|notice)|terms\ of|journalism)\b
    | your\ (?:inbox|browser|subscription|ad.?blocker|e-?mail\ address)\b
    | this\ (?:article|story|post|material|content|page|transcript)
        \ (?:was|has|is|may|first|originally|contains|will|requires)\b
    | version\ of\ this\ (?:article|story) | we\ may\ (?:earn|receive)\b
    | already\ (?:a\ subscriber|have\ an\ account) | continue\ reading\b | story\ continues\b
    | getty\ images | hide\ caption | file\ photo | ap\ photo | photo\ (?:by|credit|courtesy)\b
    | in\ this\ [\w.,\ ]{0,40}\b(?:photo|photograph|image)\b
    | (?:is|are)\ (?:seen|pictured|shown)\ (?:here|above|below|in\ this)\b
    | https?:// | pic\.twitter)
    """,
    re.VERBOSE,
)
_PICTURED = re.compile(
    r"""\((?:l|r|left|right|cent(?:er|re)|above|below|pictured[\w\ ]{0,12})\)
    | ,\ (?:(?:second|third)\ from\ |far\ )?(?:left|right|cent(?:er|re)|pictured[\w\ ]{0,12}),
    | @(?<=\w@)\w+\.\w""",
    re.VERBOSE,
)
_APPEAL = re.compile(
    r"""\W*(?:subscribe\b|sign\ (?:up|in)\b|log\ in\b|follow\ (?:us\b|me\b|@|[\w\ ]{1,30}\ on\ )
    | share\ (?:this|on)\b | (?:read|see|learn|find\ out)\ (?:more|also|next|the\ full)
    | download\ (?:the|our) | please\b | advertisement\b | (?:like|contact|support)\ us\b
    | thanks?\ (?:you\ )?for\ (?:reading|subscribing) | get\ (?:the\ latest|breaking|our)
    | check\ out\b | (?:a\ )?(?:general|aerial)\ view\ of | image\ (?:caption|copyright|source)
    | (?:related|watch|read|listen|video|photos?|image|more|also|editor.s\ note|caption)\ ?:)""",
    re.VERBOSE,
)
_CHINESE_NOTICE = re.compile(
    r"""点击(?:这里|此处|进入|查看|下方|上方|链接|阅读|关注) | 扫码关注 | 扫描.{0,6}二维码
    | 欢迎关注 | 请关注 | 下载.{0,8}(?:客户端|app)[，。！] | 使用\ ?cookie
    | 未经.{0,8}(?:授权|许可).{0,8}转载 | 版权所有 | 转载请
    | [，。（(\ □](?:图为|上图|下图|资料图|图片来源|图/) | 供图 | 视频截图 | 摄影[:：] | 记者\ \w
    | (?:记者|通讯员)[\w、\ /]{2,8}摄(?![影像制氏入取]) | [（(][左右中前][一二三四]?[)）]
    """,
    re.VERBOSE,
)
_LEANS_BACK = re.compile(
    r"""\W*(?:(?:He|She|It|They|His|Her|Its|Their|Those|These|Such|Others|Both(?!\ \w+(?:\ \w+)?\ and)
        |Neither(?!.{1,50}\ nor\ )|Th(?:is|at)(?!\ (?:week|month|year|morning|weekend|season)))\b(?!\ [A-Z][a-z]+\ said)
      | (?:But|And|Or|Nor|Yet|So(?!\ far|-)|Still|Also|However|Meanwhile|Meantime|Instead|Then|Thus
        |Nevertheless|Nonetheless|Moreover|Furthermore|Besides|Otherwise|Therefore|Similarly|Likewise
        |Additionally|Consequently|Separately|Indeed|Plus|Hence|Rather|Afterwards?|Here|Even\ so
        |In\ (?:addition,|fact|contrast,|turn|response,|other\ words|the\ meantime|all,|any\ case|return,)
        |For\ (?:example|instance)|As\ a\ result,|On\ the\ other\ hand|By\ (?:contrast|then|comparison)
        |At\ the\ same\ time,|Since\ then|The\ (?:latter|former\ is|other|others|same|rest)|Among\ (?:them|those)
        |(?:Later|Earlier|Again|First|Second|Third|Finally|Overall|Elsewhere|There),
        |(?:After|Before|Despite|With|Of|In|For|Because\ of|At|To)\ (?:that|these|those|them|this,))(?!\w))
    """,
    re.VERBOSE,
)
_CHINESE_LEANS_BACK = re.compile(
    r"""\W*(?:[他她它](?!人)|其(?!实)|该|这|那(?!不勒斯|曲)|此[外举后前次事类项]|对此|为此|因此|由此|至此|据此|与此|除此
    |但|而|且|并且|不过|然而|可是|同时|另外|另据|另一|所以|于是|因而|随后|之后|接着|然后|最后|其次|再者|总之
    |比如|例如|上述|以上|前者|后者|两人|二人|双方|也|还|又|则|届时|期间|[一二三四五六]是|第[二三四五][，、]|首先)""",
    re.VERBOSE,
)
_CONTRAST = re.compile(r"[^,]{0,50}, (?:however|meanwhile|though|too|for example|in turn),")
_QUOTATION = re.compile(r"""(?:“|``)[^”]*?(?:”|''|$)|"[^"]*(?:"|$)|「[^」]*(?:」|$)""")
_PERSONAL = re.compile(r" (he|she|his|her|him)\b")
_SOMEONE = re.compile(
    r"\b(?!\w+day\b|(?:January|February|March|April|May|June|July|August|October|\w+ember)\b)"
    r"(?<!the )[A-Z][a-z]|\b(?:\w*man|boy|girl|child|\w+(?:[eo]r|ist|ent|ant|ian|ial)|suspect|"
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
    lower = " " + text[:1_000].lower()
    if (
        _NOTICE.search(lower)
        or _PICTURED.search(lower)
        or _APPEAL.match(lower)
        or (language == "zh" and _CHINESE_NOTICE.search(lower))
    ):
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
        (narration.endswith(("?", "？", "!", "！")), 0.6),
        (_WRITER.search(" " + narration), 0.7),
        (len(narration) < len(text) / 2, 0.8),
        (not text[0].isalnum(), 0.85),
    )
    kept = 1.0
    for found, share in faults:
        kept *= share if found else 1
    return kept


def _leans_back(text: str, language: str) -> bool:
    narration = _QUOTATION.sub('"', text)
    opens_with_quotation = narration.startswith('"')
    if opens_with_quotation and sum(map(str.isalpha, narration)) < 2:
        return True
    if language == "zh":
        return bool(_CHINESE_LEANS_BACK.match(narration))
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
