"""The `newsloom` command. Each command imports what it needs when it runs, to start quickly."""

import io
import signal
import sys

import typer

from newsloom import __version__
from newsloom.errors import NewsloomError
from newsloom.garbage import collect_rarely
from newsloom.producers.cli import (
    changes,
    database,
    feeds,
    jobs,
    models,
    running,
    schedule,
    sentences,
    stories,
    summarize,
    takedowns,
    tokens,
    watches,
)
from newsloom.producers.cli.digest import digest
from newsloom.producers.cli.evaluate import evaluate
from newsloom.producers.cli.prune import prune
from newsloom.producers.cli.status import health, status
from newsloom.producers.cli.terminal import complain, log_plainly
from newsloom.producers.cli.train import train

app = typer.Typer(
    help="Short, sourced summaries of news stories, in English and Chinese.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(summarize.summarize)
app.command()(summarize.submit)
app.command()(sentences.fuse)
app.command()(sentences.coherence)
app.command()(evaluate)
app.command()(train)
app.command()(digest)
app.command()(running.up)
app.command()(running.serve)
app.command()(running.worker)
app.command()(running.scheduler)
app.command()(running.flower)
app.command()(status)
app.command()(health)
app.command()(prune)
stories.app.command()(changes.changes)
stories.app.command()(changes.timeline)
app.add_typer(takedowns.app, name="articles")
app.add_typer(database.app, name="database")
app.add_typer(feeds.app, name="feeds")
app.add_typer(jobs.app, name="jobs")
app.add_typer(models.app, name="models")
app.add_typer(schedule.app, name="schedule")
app.add_typer(stories.app, name="stories")
app.add_typer(tokens.app, name="tokens")
app.add_typer(watches.app, name="watches")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"newsloom {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Show the version."
    ),
) -> None:
    log_plainly()


def main() -> None:
    collect_rarely()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # So that a command that is terminated hands its work back, as it does on Ctrl-C.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="newsloom")
    except NewsloomError as error:
        complain(error)
        sys.exit(1)
