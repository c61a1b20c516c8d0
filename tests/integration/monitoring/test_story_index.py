from newsloom.db import grouping
from newsloom.db.grouping import IndexEntry

LARGE = 2**61 + 7


def test_each_key_gives_the_stories_nearest_to_its_own_moment_on_either_side(newsroom):
    entries = [IndexEntry(f'"{n}"', 100 * n, [1, LARGE + n % 2], b"{}") for n in range(1, 8)]
    newsroom.database.write(grouping.index, entries)

    wanted = [([1, 2], 400), ([], 0), ([LARGE, LARGE + 1], 0), ([1], 10**10)]
    found = newsroom.database.read(grouping.postings, wanted, 2)

    numbers = [[[int(story.strip('"')) for story in key] for key in keys] for keys in found]
    assert numbers == [[[3, 4, 5, 6], []], [], [[2, 4], [1, 3]], [[6, 7]]]
