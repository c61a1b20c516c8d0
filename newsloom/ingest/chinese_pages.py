"""The body of a Chinese page.

trafilatura's thresholds assume spaced words: it takes a short Chinese article for a fragment, and
then reaches for the lists of links around it.
"""

import re
from collections import Counter

from lxml import html

from newsloom.ingest.boilerplate import is_boilerplate
from newsloom.ingest.markup import BLOCKS, NOT_PROSE, html_to_text

_PUNCTUATION = re.compile(r"[。！？，；、]")
_APART = re.compile(r"comment|footer|sidebar|recommend|related|copyright|breadcrumb", re.I)
_CELLS = BLOCKS - {"br", "hr"} | {"td", "body"}


def chinese_body(page: html.HtmlElement) -> str:
    """The text of the element where prose most outweighs links and labels. Changes `page`."""
    for element in list(page.iter(*NOT_PROSE, "nav", "footer", "select", "textarea", "h1")):
        element.drop_tree()
    elements = list(page.iter(html.etree.Element))
    own_text, linked = _text_by_block(elements)

    score: Counter[html.HtmlElement] = Counter()
    links = []
    for block, pieces in own_text.items():
        text = "".join("".join(pieces).split())
        if linked[block] > len(text):
            links.append(block)
        is_prose = linked[block] <= len(text) and _PUNCTUATION.search(text)
        if not is_boilerplate(text) or linked[block]:
            score[block] = len(text) if is_prose else -linked[block] - len(text) // 2
    for element in reversed(elements[1:]):
        # Readers' comments are prose too, and can be longer than the article.
        if _APART.search(f"{element.get('class')} {element.get('id')}"):
            score[element] = min(score[element], 0)
            score.update({child: min(0, -score[child]) for child in element if score[child] > 0})
        score[element.getparent()] += score[element]

    body = max(reversed(elements), key=score.__getitem__)
    for block in links:
        if score[block] < 0 and block.getparent() is not None and block is not body:
            block.drop_tree()
    return html_to_text(html.tostring(body, encoding="unicode", with_tail=False))


def _text_by_block(
    elements: list[html.HtmlElement],
) -> tuple[dict[html.HtmlElement, list[str]], Counter[html.HtmlElement]]:
    """For each block, the text outside links that is directly its own, and its links' length."""
    block_of = {elements[0]: elements[0]}
    in_link = {elements[0]: False}
    own_text: dict[html.HtmlElement, list[str]] = {}
    linked: Counter[html.HtmlElement] = Counter()
    for element in elements[1:]:
        parent = element.getparent()
        block_of[element] = element if element.tag in _CELLS else block_of[parent]
        in_link[element] = in_link[parent] or (element.tag == "a" and "href" in element.attrib)
        for owner, text in ((element, element.text), (parent, element.tail)):
            pieces = own_text.setdefault(block_of[owner], [])
            if in_link[owner]:
                linked[block_of[owner]] += len((text or "").strip())
            else:
                pieces.append(text or "")
    return own_text, linked
