"""What a page that was read becomes."""

from dataclasses import replace
from typing import TYPE_CHECKING

from newsloom.domain import Article, ReadyStory

if TYPE_CHECKING:
    from newsloom.ingest.pages import Page


def as_item(page: "Page", address: str | None = None) -> Article | ReadyStory:
    """Its article, or a live blog's posts as one story. `address` is where it was found."""
    if page.posts:
        posts = tuple(replace(post, url=post.url or address) for post in page.posts)
        return ReadyStory(page.article.id, posts)
    return replace(page.article, url=address or page.article.url)
