"""Reading articles from the web: the pages behind teasers, whole, where robots.txt allows."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from urllib.parse import urljoin

from protego import Protego

from newsloom.domain import MAX_ARTICLE_CHARS, Article
from newsloom.errors import InputError, TooLargeError
from newsloom.ingest.entries import Entry
from newsloom.ingest.fetching import Caller, FetchError, Response, StatusError, fetch
from newsloom.ingest.links import host_of
from newsloom.ingest.page_links import forwarding_address, next_page
from newsloom.ingest.pages import Page, parse_page

MAX_FORWARDS = 3
MAX_PAGES = 20
ROBOT_NAME = "Newsloom"
_ROBOTS_SECONDS = 10
_ROBOTS_BYTES = 500 * 1024  # What RFC 9309 asks a crawler to read.

# Words of four letters or more, and pairs of Chinese characters.
_TERM = re.compile(r"(?=([\u4e00-\u9fff]{2}))|([^\W\u4e00-\u9fff]{4,})")
_LEAST_SHARED_TERMS = 0.25


class DisallowedError(InputError):
    """The site's robots.txt asks that the page be left alone."""


@dataclass(frozen=True, slots=True)
class Visit:
    """Where a page was read, and what its server needs to say that it is unchanged."""

    url: str
    etag: str | None = None
    modified: str | None = None
    # The time of a live blog's newest post, in ISO 8601.
    newest_post: str | None = None


@dataclass(frozen=True, slots=True)
class Reading:
    page: Page
    visit: Visit


@dataclass
class Browser:
    """One visit to the web, such as a poll. It asks each site for its robots.txt once.

    `before_each` is given the address of each request for a page, and may raise to refuse it.
    """

    allowed_hosts: Sequence[str] = ()
    proxy: str | None = field(default=None, repr=False)
    caller: Caller | None = None
    before_each: Callable[[str], None] = lambda url: None
    _robots: dict[str, Protego | InputError] = field(default_factory=dict, init=False, repr=False)

    def open(self, url: str, *, as_robot: bool = False) -> Response:
        """The document at `url`, or the one that it forwards to."""
        check = self._check_robots if as_robot else self.before_each
        for _ in range(MAX_FORWARDS + 1):
            response = fetch(
                url, self.allowed_hosts, proxy=self.proxy, caller=self.caller, before_each=check
            )
            markup = response.page()
            if not (target := markup and forwarding_address(markup, response.url)):
                return response
            url = target
        raise InputError(f"the page forwarded more than {MAX_FORWARDS} times")

    def read_page(self, response: Response, id: str, *, as_robot: bool = False) -> Page:
        """The article that starts on this page, with the text of its further pages."""
        markup = response.page()
        first, start = parse_page(markup, id), response.url
        paragraphs = first.article.text.split("\n\n")
        for number in range(2, MAX_PAGES + 1):
            if first.posts or not (link := next_page(markup, response.url, start, number)):
                break
            try:
                response = self.open(link, as_robot=as_robot)
                further = parse_page(markup := response.page(), id).article
            except InputError as error:
                if isinstance(error, FetchError) and error.may_pass:
                    raise
                break  # A page that is gone or closed to us leaves those before it.
            # Under another headline, it is the article with the next number.
            if not further.title.startswith(first.article.title):
                break
            seen = set(paragraphs)
            paragraphs += [each for each in further.text.split("\n\n") if each not in seen]
        text = "\n\n".join(paragraphs)
        if len(text) > MAX_ARTICLE_CHARS:
            raise TooLargeError(f"text is over the limit of {MAX_ARTICLE_CHARS:,} characters")
        return replace(first, article=replace(first.article, text=text))

    def with_full_text(self, entry: Entry) -> list[Article]:
        """The entry's article, with its page's text if that can be had, and a live blog's posts."""
        with suppress(InputError):
            if reading := self.fetch_full_text(entry):
                return [reading.page.article, *reading.page.posts]
        return [entry.article]

    def fetch_full_text(self, entry: Entry) -> Reading | None:
        """None for a paywall or a login page. Raises `InputError` if the request fails.

        A live blog keeps its teaser, since its posts are articles of their own.
        """
        teaser = entry.article
        if not (entry.is_teaser and entry.link and teaser.url):
            return None
        reading = self._reading(self.open(teaser.url, as_robot=True), teaser.id)
        text, address = reading.page.article.text, reading.visit.url
        promised = _terms(f"{teaser.title} {teaser.text}")
        shared = promised & _terms(text)
        if len(text) <= len(teaser.text) or len(shared) < _LEAST_SHARED_TERMS * len(promised):
            return None
        # A link that led to another host was a wrapper, and readers want the article's own.
        url = teaser.url if host_of(address) == host_of(teaser.url) else address
        posts = tuple(
            replace(post, title=teaser.title, source=teaser.source, url=post.url or url)
            for post in reading.page.posts
        )
        article = replace(teaser, text=teaser.text if posts else text, url=url)
        return replace(reading, page=Page(article, posts))

    def read_again(self, last: Visit, id: str) -> Reading | None:
        """None if the server says that the page has not changed since the `last` visit."""
        response = fetch(
            last.url,
            self.allowed_hosts,
            proxy=self.proxy,
            caller=self.caller,
            etag=last.etag,
            modified=last.modified,
            before_each=self._check_robots,
        )
        return None if response.unchanged else self._reading(response, id)

    def _reading(self, response: Response, id: str) -> Reading:
        page = self.read_page(response, id, as_robot=True)
        newest = page.article.published if page.posts else None
        visit = Visit(response.url, newest_post=newest.isoformat() if newest else None)
        # The first page's validators say nothing of the further ones.
        if page.posts or not next_page(response.page(), response.url, response.url, 2):
            etag, modified = response.validators
            visit = replace(visit, etag=etag, modified=modified)
        return Reading(page, visit)

    def _check_robots(self, url: str) -> None:
        self.before_each(url)
        address = urljoin(url, "/robots.txt")
        if address not in self._robots:
            self._robots[address] = self._read_robots(address)
        rules = self._robots[address]
        if isinstance(rules, InputError):
            raise rules
        if not rules.can_fetch(url, ROBOT_NAME):
            raise DisallowedError("the site's robots.txt disallows the page")

    def _read_robots(self, address: str) -> Protego | InputError:
        """As in RFC 9309, a missing file allows everything, and an unreachable one nothing."""
        try:
            body = fetch(
                address,
                self.allowed_hosts,
                proxy=self.proxy,
                caller=self.caller,
                seconds=_ROBOTS_SECONDS,
            ).body
        except StatusError as error:
            return error if error.may_pass else Protego.parse("")
        except InputError as error:
            return error
        return Protego.parse(body[:_ROBOTS_BYTES].decode("utf-8-sig", "replace"))


def _terms(text: str) -> set[tuple[str, str]]:
    return set(_TERM.findall(text.lower()))
