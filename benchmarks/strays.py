"""How often an article that was wrongly grouped into a story reaches its summary."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.common import make_pipeline, parser, print_table, to_article
from newsloom.domain import Article, Options, Summary
from newsloom.kinds import TRAINED_LANGUAGES
from newsloom.lexical.words import content_stems
from newsloom.models.text.names import find_names
from recipes.data import articles_by_id, read_labels

STRAY = "stray"
INVENTED = {"en": "Orvania", "zh": "南礁"}
Story = list[Article]


def labelled_stories(data: Path, language: str) -> list[Story]:
    """Every article of the labelled days, with the others of its event."""
    found = defaultdict(list)
    for label in read_labels("stories"):
        if label["set"].startswith(f"days/{language}") and not label["roundup"]:
            row = articles_by_id(data, label["set"])[label["id"]]
            found[label["story"] or label["id"]].append(to_article(row))
    return list(found.values())


def look_alikes(stories: list[Story], hosts: list[Story], language: str) -> Iterator[Story]:
    """Each host, and last the real article about another event that shares most of its words."""
    articles = [each for story in stories for each in story if each.text]
    vectorizer = TfidfVectorizer(analyzer=lambda a: content_stems(a.title + a.text[:300], language))
    vectors = vectorizer.fit_transform(articles)
    for host in hosts:
        likeness = (vectors @ vectorizer.transform(host).T).toarray().sum(axis=1)
        nearest = next(articles[n] for n in (-likeness).argsort() if articles[n] not in host)
        yield [*host, replace(nearest, id=STRAY, published=host[-1].published)]


def twins(hosts: list[Story], language: str) -> Iterator[Story]:
    """Each host, with its last article now about somebody else and with other figures."""
    for *others, last in hosts:
        names = Counter(n.text for each in others for n in find_names(each.text[:300], language))
        if name := next((name for name, _ in names.most_common() if name in last.title), None):
            pattern = re.compile("|".join(map(re.escape, [name, *name.split()])))
            title, text = (
                re.sub(r"\b\d\d\b", "47", pattern.sub(INVENTED[language], each))
                for each in (last.title, last.text)
            )
            yield [*others, replace(last, id=STRAY, title=title, text=text)]


def faults(summary: Summary, story: Story) -> dict[str, bool]:
    taken = [each.sources[0].document == STRAY for each in summary.sentences]
    found = {"quoted": any(taken), "opening or title": taken[0] or summary.title == story[-1].title}
    if (name := INVENTED[summary.language]) in story[-1].title:
        first = summary.sentences[taken.index(True)].text if any(taken[1:]) else name
        found["passes for the story's subject"] = not taken[0] and name not in first
    return found


def rows(data: Path, language: str) -> Iterator[dict[str, Any]]:
    """Real strays go into stories that the reader did not learn from. Twins need larger ones."""
    pipeline, stories = make_pipeline(), labelled_stories(data, language)
    learned = {each for story in read_labels("steps") for each in story["ids"]}
    hosts = [each for each in stories if each[1:] and learned.isdisjoint(a.id for a in each)]
    larger = [each for each in stories if 3 <= len(each) <= 8]
    kinds = {"real": look_alikes(stories, hosts, language), "twin": twins(larger, language)}
    for kind, planted in kinds.items():
        counts: Counter[str] = Counter()
        for story in (tried := list(planted)):
            counts.update(faults(pipeline.summarize("story", story, Options()), story))
        shares = {name: count / len(tried) for name, count in counts.items()}
        yield {"language": language, "stray": kind, "stories": len(tried), **shares}


def main() -> None:
    data = parser(__doc__).parse_args().data
    print_table(row for language in TRAINED_LANGUAGES for row in rows(data, language))


if __name__ == "__main__":
    main()
