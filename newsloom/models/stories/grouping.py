"""Articles to stories: the most alike pair merges first, until no pair is one event."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable

from newsloom.domain import MAX_STORY_ARTICLES, Article
from newsloom.models.runtime import Runtime
from newsloom.models.stories.profile import Profile, heaviest, profile_articles
from newsloom.models.text.draft import in_reading_order


def affinity(a: Profile, b: Profile) -> float:
    if a.language != b.language or a.size + b.size > MAX_STORY_ARTICLES:
        return -1
    words = sum(a.words[term] * b.words[term] for term in a.words.keys() & b.words.keys())
    return (words + 0.3 * float(a.meaning @ b.meaning)) / (a.size * b.size) - 0.33


def group_articles(articles: Iterable[Article], runtime: Runtime) -> list[list[Article]]:
    """The stories, oldest first, each in reading order. The order given plays no part."""
    ordered = in_reading_order(articles)
    stories = dict(enumerate(profile_articles(ordered, runtime)))
    members = {i: [i] for i in stories}
    near: dict[int, set[int]] = {i: set() for i in stories}
    index: dict[int, list[int]] = defaultdict(list)
    for i, profile in stories.items():
        keys = heaviest(profile.words, 20)
        for j, _ in Counter(j for key in keys for j in index[key][-30:]).most_common(12):
            near[i].add(j)
            near[j].add(i)
        for key in keys:
            index[key].append(i)
    heap = [(-affinity(stories[i], stories[j]), i, j) for i in near for j in near[i] if i < j]
    heapq.heapify(heap)
    new = len(ordered)
    while heap and heap[0][0] < 0:
        _, i, j = heapq.heappop(heap)
        if i in stories and j in stories:
            new += 1
            stories[new] = stories.pop(i) + stories.pop(j)
            members[new] = members.pop(i) + members.pop(j)
            near[new] = {k for k in near.pop(i) | near.pop(j) if k in stories}
            for k in near[new]:
                near[k].add(new)
                heapq.heappush(heap, (-affinity(stories[k], stories[new]), k, new))
    return [[ordered[i] for i in group] for group in sorted(map(sorted, members.values()))]
