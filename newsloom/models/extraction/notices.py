"""Text on a news page that is not news: captions, cookie notices and appeals to the reader."""

import re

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
    | (?:this|a)\ (?:photo|photograph|image)\ (?:shows|from|of|taken|provided|released)\b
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
_CHINESE_NOTICE = r"""(?x)
    点击(?:这里|此处|进入|查看|下方|上方|链接|阅读|关注) | 扫码关注 | 扫描.{0,6}二维码
    | 欢迎关注 | 请关注 | 下载.{0,8}(?:客户端|app)[，。！] | 使用\ ?cookie
    | 未经.{0,8}(?:授权|许可).{0,8}转载 | 版权所有 | 转载请
    | [，。（(\ □](?:图为|上图|下图|资料图|图片来源|图源|图/)
    | 供图 | 视频截图 | 摄影[:：] | 记者\ \w
    | (?:记者|通讯员)[\w、\ /]{2,8}摄(?![影像制氏入取]) | [（(][左右中前][一二三四]?[)）]
    """


def is_notice(text: str, language: str) -> bool:
    lower = " " + text[:1_000].lower()
    if language == "zh" and re.search(_CHINESE_NOTICE, lower):
        return True
    return bool(_NOTICE.search(lower) or _PICTURED.search(lower) or _APPEAL.match(lower))
