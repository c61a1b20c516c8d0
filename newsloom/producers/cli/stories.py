"""`newsloom stories`."""

from dataclasses import asdict
from functools import partial
from typing import Annotated, Any

import typer

import newsloom
from newsloom.domain import Story
from newsloom.producers.cli.jobs import Limit
from newsloom.producers.cli.output import (
    Format,
    FormatOption,
    every,
    print_records,
    print_summary,
    print_table,
)
from newsloom.producers.formats import to_json

app = typer.Typer(help="List, show and search stories.", no_args_is_help=True)
Language = Annotated[str | None, typer.Option(help="Only this language, such as en or zh.")]
_TITLE_CHARS = 80


@app.command("list")
def list_stories(
    top: Annotated[
        bool, typer.Option("--top", help="Order by independent sources and freshness.")
    ] = False,
    language: Language = None,
    limit: Limit = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Every story, last changed first."""
    with newsloom.Client() as client:
        pages = client.stories.top if top else client.stories.list
        stories = every(partial(pages, language=language), limit)
        print_records(stories, format, _row, empty="No stories. `newsloom feeds add` brings some.")


@app.command()
def search(
    words: Annotated[list[str], typer.Argument(metavar="WORD...")],
    language: Language = None,
    limit: Limit = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """The stories whose summary or headlines hold all of the words."""
    with newsloom.Client() as client:
        pages = partial(client.stories.list, search=" ".join(words), language=language)
        print_records(every(pages, limit), format, _row, empty="No story matches.")


@app.command()
def show(story: str, format: FormatOption = Format.TEXT) -> None:
    """A story's current summary and its articles."""
    with newsloom.Client() as client:
        found = client.stories.get(story)
        copies = client.stories.copies(story)
        articles = [
            asdict(article) | {"copy_of": copies.get(article.id)}
            for article in client.stories.articles(story)
        ]
    if format is Format.JSON:
        print(to_json(asdict(found) | {"documents": articles}))
        return
    if found.summary:
        print_summary(found.summary, format)
    columns = ("id", "published", "title", *(["copy_of"] if copies else []))
    print_table([{name: each[name] for name in columns} for each in articles], format)


@app.command()
def history(story: str, limit: Limit = None, format: FormatOption = Format.TEXT) -> None:
    """Every summary that a story has had, newest first."""
    with newsloom.Client() as client:
        for version in every(partial(client.stories.history, story), limit):
            if format is Format.JSON:
                print(to_json(version))
            else:
                print(f"{version.created.astimezone():%Y-%m-%d %H:%M:%S}")
                print_summary(version.summary, format)


def _row(story: Story) -> dict[str, Any]:
    title = story.title if len(story.title) <= _TITLE_CHARS else f"{story.title[:_TITLE_CHARS]}…"
    counts = {"articles": story.articles, "sources": story.sources}
    return {"id": story.id, "updated": story.updated, **counts, "title": title}
