"""Invented hard cases, which real days have too few of: templates, footers and round-ups."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from math import ceil

import numpy as np

from newsloom.domain import Article
from newsloom.lexical.words import find_words
from newsloom.models.text.lexicon import Lexicon, term_id, word_terms
from newsloom.training.grouping.stories import Day, Stories

_LEAD_CHARS = 400
_FOOTER_CHARS = 300
# How a round-up's headline begins, as in "Morning briefing: ".
_BANNER = re.compile(r".{2,30}?[:：|｜】》] ?")


def invent(day: Day, lexicon: Lexicon, chance: random.Random) -> Iterator[Stories]:
    """Without end, a few stories that look alike and are not one."""
    stories, language = day.stories, day.language
    articles = [article for story in stories for article in story]
    roundups = [each.title for each in articles if each.id in day.genres["roundup"]]
    banners = ["", *(found[0] for title in roundups if (found := _BANNER.match(title)))]
    drawn = chance.sample(articles, min(len(articles), 200))
    names = [name for each in drawn for name in _names(each.title, language, lexicon)]
    reported = [story for story in stories if len(story) > 1]
    while len(stories) >= 3:
        chosen = [chance.sample(story, min(len(story), 2)) for story in chance.sample(stories, 3)]
        firsts = [story[0] for story in chosen]
        for story in chance.choices(stories, [min(len(story), 3) for story in stories], k=2):
            # One template about others, or another report of such an event.
            original, sibling = chance.choice(story), chance.choice(story)
            if names and _names(sibling.title, language, lexicon):
                twins = [_twin(sibling, names, language, lexicon, chance) for _ in range(2)]
                yield [[original], *([twin] for twin in twins[: chance.randint(1, 2)])]
        if (report := firsts[0]).published and re.search(r"\d", report.title):
            # The next of a weekly or monthly series.
            later = report.published + timedelta(days=chance.choice((7, 14, 30, 90)))
            yield [[report], [replace(_swapped(report, {}, chance), published=later)]]
        if subject := _names(firsts[0].title, language, lexicon):
            # Other news of the same subject.
            others = [each for each in firsts[1:] if _names(each.title, language, lexicon)]
            subject = [chance.choice([subject[0], " ".join(subject[:2])])]
            yield [chosen[0], *([_twin(a, subject, language, lexicon, chance)] for a in others)]
        footer = chance.choice(articles).text[-_FOOTER_CHARS:]
        yield [[_with_footer(each, footer, firsts[0], chance)] for each in firsts]
        # A round-up puts things its own way, so it is made from other reports where there are any.
        told = chance.sample(reported if len(reported) >= 3 else stories, 3)
        told = [chance.sample(story, min(len(story), chance.randint(2, 4))) for story in told]
        roundup = _roundup([story[0] for story in told], chance.choice(banners), chance)
        yield [*(story[1:] or story for story in told), [roundup]]
        yield [*chosen, [_roundup(firsts, chance.choice(banners), chance)]]


def stage(scene: Stories, day: Stories, chance: random.Random) -> Stories:
    """Some of a written scene, with or without dates and outlets, as users' articles come."""
    model, share = chance.choice(day)[0], chance.choice((0.5, 0.8, 1))
    start, outlets = chance.choice((None, model.published, model.published)), chance.randint(0, 6)

    def staged(article: Article) -> Article:
        published = start and start + timedelta(hours=chance.uniform(0, 14))
        source = f"outlet {chance.randrange(2 * outlets)}" if outlets else ""
        return replace(article, id=_new_id(chance), published=published, source=source)

    return [[staged(a) for a in chance.sample(s, ceil(share * len(s)))] for s in scene]


def _names(text: str, language: str, lexicon: Lexicon) -> list[str]:
    words = [word.text for word in find_words(text, language) if word.text.isalpha()]
    stems = {word: "".join(word_terms(word, language)) for word in words if len(word) > 1}
    named = lexicon.is_name(np.array([term_id(stem) for stem in stems.values()], np.int32))
    return [word for word, is_name in zip(stems, named, strict=True) if is_name and stems[word]]


def _twin(
    article: Article, names: Sequence[str], language: str, lexicon: Lexicon, chance: random.Random
) -> Article:
    """The same words about somebody else, with other figures."""
    share = 0.7 if len(names) > 1 else 0
    leading = set(_names(article.title, language, lexicon))
    others = set(_names(article.text[:_LEAD_CHARS], language, lexicon))
    # One name of the headline always changes. The others may, unless all would become one name.
    swapped = [chance.choice(sorted(leading))]
    swapped += [name for name in sorted(leading | others) if chance.random() < share]
    return _swapped(article, {name: chance.choice(names) for name in swapped}, chance)


def _swapped(article: Article, swaps: dict[str, str], chance: random.Random) -> Article:
    """Its lead with these words changed, and every figure."""
    pattern = re.compile("|".join([*map(re.escape, swaps), r"\d+"]))

    def swap(match: re.Match[str]) -> str:
        return swaps.setdefault(match[0], str(chance.randrange(2, 10 ** min(len(match[0]), 6))))

    title, text = pattern.sub(swap, article.title), pattern.sub(swap, article.text[:_LEAD_CHARS])
    source = article.source if chance.random() < 0.5 else "elsewhere"
    return replace(article, id=_new_id(chance), title=title, text=text, source=source)


def _with_footer(article: Article, footer: str, model: Article, chance: random.Random) -> Article:
    text = f"{article.text[: chance.choice((0, 150, _LEAD_CHARS))]}\n{footer}"
    return replace(model, id=_new_id(chance), title=article.title, text=text)


def _roundup(articles: Sequence[Article], banner: str, chance: random.Random) -> Article:
    share = chance.uniform(0.3, 0.7)
    title = banner + ", ".join(each.title[: round(share * len(each.title))] for each in articles)
    text = "\n".join(chance.choice((a.title, a.text[:150] or a.title)) + "." for a in articles)
    return replace(articles[0], id=_new_id(chance), title=title, text=text, source="elsewhere")


def _new_id(chance: random.Random) -> str:
    return f"+{chance.getrandbits(64)}"
