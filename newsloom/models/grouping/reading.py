"""Articles to profiles. This is the only step of grouping that runs the encoder."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from newsloom.domain import Article
from newsloom.lexical.scripts import fold
from newsloom.lexical.words import UNSPACED_LANGUAGES, find_words, tidy_space
from newsloom.models.grouping.profile import KEYS, SECONDS_A_DAY, Profile, Role
from newsloom.models.grouping.sources import site_of
from newsloom.models.runtime import Encoder
from newsloom.models.text.analysis import opening, without_outlet
from newsloom.models.text.judge import Judges
from newsloom.models.text.lexicon import Lexicon, number_terms, term_id, word_terms
from newsloom.models.text.places import country_of, find_places

# These three count a third as many characters in a language without spaces.
_READ_CHARS = 1_500
_LEAD_CHARS = 210
# The encoder is most of the cost of grouping, and more text gains next to nothing.
_ENCODED_CHARS = 240
_TITLE_CHARS = 300
_HEADLINE_MENTIONS = 2.0
_PASSING_MENTION = 0.1
_HALF_WEIGHT_PLACE = 40
# These stand in for the headline of an article that has none.
_FIRST_WORDS = 10
_SUBJECT_WORDS = 2
_FRAGMENT_CHARS = 4
_PREFIX_CHARS = 6


def read_profiles(
    articles: Sequence[Article],
    language: str,
    encoder: Encoder,
    lexicon: Lexicon | None,
    junk: Judges,
) -> list[Profile]:
    density = 3 if language in UNSPACED_LANGUAGES else 1
    titles = [fold(tidy_space(without_outlet(each)[:_TITLE_CHARS])) for each in articles]
    chars = _READ_CHARS // density
    bodies = [fold(opening(each, chars, junk)) for each in articles]
    texts = [f"{title} {body}".strip() for title, body in zip(titles, bodies, strict=True)]
    meanings = encoder.encode([text[: _ENCODED_CHARS // density] for text in texts])
    profiles = []
    for article, title, body, meaning in zip(articles, titles, bodies, meanings, strict=True):
        lead = f"{title} {body[: _LEAD_CHARS // density]}"
        terms, mentions, roles = _read_terms(title, lead, body, language, lexicon is not None)
        weights = mentions * (roles & Role.WORD) * (lexicon.rarity(terms) if lexicon else 1)
        weightiest = np.argsort(-weights, kind="stable")[: min(KEYS, np.count_nonzero(weights))]
        profile = Profile(
            id=article.id,
            language=language,
            terms=terms,
            mentions=mentions,
            roles=roles,
            meaning=meaning.astype(np.float16),
            encoder=encoder.name,
            keys=terms[weightiest].tolist() or [term_id(lead)],
            day=article.published.timestamp() / SECONDS_A_DAY if article.published else None,
            outlet=(article.source or site_of(article.url)).casefold(),
            chars=len(article.text),
        )
        profiles.append(profile)
    return profiles


def _read_terms(
    title: str, lead: str, body: str, language: str, has_lexicon: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """News puts the event first and the background last, so a later mention counts less."""
    headline, words = _words(title, language, has_lexicon), _words(body, language, has_lexicon)
    leading = _words(lead, language, has_lexicon)
    counts = dict.fromkeys(headline, _HEADLINE_MENTIONS)
    for place, word in enumerate(words):
        counts[word] = counts.get(word, 0) + 1 / (1 + place / _HALF_WEIGHT_PLACE)
    numbers = number_terms(lead, language)
    if language in UNSPACED_LANGUAGES:
        fragments = [a + b for a, b in pairwise(lead.lower()) if (a + b).isalnum()]
    else:
        fragments = [word[:_FRAGMENT_CHARS] for word in leading]
    names, plain = _by_case(title, body[:_LEAD_CHARS], language)
    places = _count_places(title, lead, body)
    parts = {
        Role.WORD: [*counts, *numbers],
        Role.HEADLINE: headline or words[:_FIRST_WORDS],
        Role.LEAD: [*(word for word in leading if word in counts), *numbers],
        Role.NUMBER: numbers,
        Role.FRAGMENT: [f"~{fragment}" for fragment in fragments],
        Role.CUE: [f"^{cue.text}" for cue in find_words(title.lower(), language, marks=True)],
        Role.NAME: _words(names, language, has_lexicon),
        Role.PLAIN: _words(plain, language, has_lexicon),
        Role.SUBJECT: leading[:_SUBJECT_WORDS],
        Role.PHRASE: [f"{a} {b}" for a, b in pairwise(leading)],
        Role.COUNTRY: [place for place in places if "-" not in place],
        Role.REGION: [place for place in places if "-" in place],
    }
    counts |= places
    roles: dict[str, int] = defaultdict(int)
    for role, terms in parts.items():
        flag = role.value
        for term in terms:
            roles[term] |= flag
    mentions = np.log1p([2 * counts.get(term, 1) for term in roles])
    if not has_lexicon:
        # Length is then the best guide to rarity: every language keeps its common words short.
        mentions *= [min(len(term.encode()) / _PREFIX_CHARS, 1) ** 2 for term in roles]
    ids, kept = np.unique(np.array([term_id(term) for term in roles], np.int32), return_index=True)
    return ids, mentions[kept].astype(np.float16), np.array(list(roles.values()), np.uint16)[kept]


def _by_case(title: str, opening: str, language: str) -> tuple[str, str]:
    """The words with a capital inside a sentence or beside another, and those with none."""
    if language in UNSPACED_LANGUAGES:
        return "", ""
    words = f". {'' if _is_title_case(title) else title} . {opening} .".split()
    names = [
        word
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
        if word[0].isupper() and (before[-1].isalnum() or after[0].isupper())
    ]
    return " ".join(names), " ".join(filter(str.islower, words))


def _is_title_case(title: str) -> bool:
    return not any(len(word) > 4 and word.islower() for word in title.split())


def _count_places(title: str, lead: str, body: str) -> dict[str, float]:
    """A region counts for its country too. The terms begin with "@", which no word does."""
    counts: dict[str, float] = defaultdict(float)
    for text, weight in ((title, 1), (lead, 1), (body, _PASSING_MENTION)):
        for code in dict.fromkeys(find_places(text)):
            for place in dict.fromkeys((code, country_of(code))):
                counts[f"@{place}"] += weight
    return counts


def _words(text: str, language: str, has_lexicon: bool) -> list[str]:
    words = word_terms(text, language)
    if has_lexicon:
        return words
    if language in UNSPACED_LANGUAGES:
        return [a + b if len(a) == len(b) == 1 else a for a, b in pairwise([*words, ""])]
    return [word[:_PREFIX_CHARS] for word in words]  # A prefix stands in for a stemmer.
