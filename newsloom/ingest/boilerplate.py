"""What sites print around an article: disclaimers, credits, consent notices and prompts."""

import re

_CREDIT = r"责任编辑|責任編輯|责编|值班编辑|本文编辑|编辑|編輯|审核|校对|监制|终审|签发"
_CHINESE = rf"""
    [(（【\[]?\s*(?:
      (?:{_CREDIT}|(?:文章|本文|稿件|图片)?来源|來源|作者|原标题|原標題|关键词|标签)\s*[:：/|丨]
      [^。]{{0,80}}$
    | (?:免责|免責|版权|版權|特别|郑重|本站|本网)[声申聲]明\s*(?:[:：】\]]|$)
    | (?:声明|风险提示)\s*[:：】].{{0,30}}(?:本文|本网|本站|该文|仅供参考|需谨慎|以上内容)
    | (?:本文|该文|此文|文章|以上内容)[^。]{{0,30}}(?:仅代表作者|不代表本|不构成.{{0,6}}建议|观点仅)
    | (?:本文|本网站?|本站|凡本网)[^。]{{0,60}}(?:未经[^。]{{0,12}}(?:授权|许可)|转载请|转载自|版权)
    | 未经[^。]{{0,12}}(?:授权|许可|允许)[^。]{{0,8}}(?:不得|禁止|严禁|请勿)转载
    | (?:如|若)(?:有|涉及?)[^。]{{0,10}}(?:侵权|版权)[^。]{{0,20}}联系
    | 版权所有(?![权人者]) | 您?(?:当前|所在的|现在的)位置 | 违法和不良信息举报
    | (?:纠错|图集|分享到?|返回搜狐，查看更多|点击进入专题|扫一扫.{{0,16}}|相关(?:新闻|阅读|推荐)
        |阅读全文|查看全文|打印|关闭|收藏)\W*$
    )"""
_ENGLISH = r"""
    (?:This|Our)\ (?:web)?site\ (?:uses|stores|places|saves)\b.{0,80}(?:cookies|your\ device)
    | We(?:\ and\ our\ (?:\d+\ )?partners)?\ (?:use|store)\b.{0,60}(?:cookies|(?:your|a)\ device)
    | By\ (?:clicking|continuing|using)\b.{0,120}\byou\ (?:agree|consent|accept)
    | The\ post\ .{1,300}\ (?:appeared\ first|first\ appeared)\ on\ .{1,80}$
    | (?:Advertisement|ADVERTISEMENT|Comments|(?:Read\ [Mm]ore|Continue\ [Rr]eading))\W*$
    """
_PARAGRAPH = re.compile(rf"{_CHINESE} | {_ENGLISH} | \+1$ | \W*$", re.VERBOSE)
_TRAILING_CREDIT = re.compile(rf"[(（【](?:{_CREDIT})[\s:：][^()（）【】]{{1,30}}[)）】]$")


def is_boilerplate(paragraph: str) -> bool:
    return _PARAGRAPH.match(paragraph) is not None


def without_boilerplate(text: str) -> str:
    """Takes and returns paragraphs with blank lines between them."""
    paragraphs = (each for each in text.split("\n\n") if not is_boilerplate(each))
    return "\n\n".join(_TRAILING_CREDIT.sub("", each).rstrip() for each in paragraphs)
