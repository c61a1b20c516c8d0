"""`newsloom summarize` and `newsloom submit`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from time import monotonic
from typing import TYPE_CHECKING, Annotated, cast

import typer

from newsloom.domain import Article, Grouping, Job, JobState, Options, ReadyStory
from newsloom.errors import InputError
from newsloom.kinds import METHODS, Kind
from newsloom.producers.cli.jobs import job_row
from newsloom.producers.cli.output import Format, FormatOption, print_records, print_summary
from newsloom.producers.cli.terminal import Faults, progress_bar, say

if TYPE_CHECKING:
    from newsloom.client import Client
    from newsloom.services.waiting import Waiter

Inputs = Annotated[
    list[str],
    typer.Argument(metavar="INPUT...", help="Files, folders, URLs, or - for standard input."),
]
Words = Annotated[int | None, typer.Option(help="At most this many words.  [default: 100]")]
Chars = Annotated[
    int | None, typer.Option(help="At most this many characters.  [default for Chinese: 200]")
]
Sentences = Annotated[int | None, typer.Option(help="At most this many sentences.")]
Method = Annotated[str, typer.Option(help=f"Extraction: {', '.join(METHODS[Kind.EXTRACTION])}.")]
Stages = Annotated[
    str | None, typer.Option(help="The stages to run, in order.  [default: extract,fuse,cohere]")
]
Query = Annotated[str | None, typer.Option(help="Steer the summary to this question.")]
OneStory = Annotated[bool, typer.Option("--one-story", help="All loose articles are one story.")]
Each = Annotated[bool, typer.Option("--each", help="Each loose article is a story of its own.")]
Fetch = Annotated[bool, typer.Option("--fetch", help="Fetch the pages behind a feed's teasers.")]
Replace = Annotated[bool, typer.Option("--replace", help="Let other news take an id in use.")]
DEFAULT_METHOD = Options().method
_HINT_AFTER_SECONDS = 10


def summarize(
    inputs: Inputs,
    words: Words = None,
    chars: Chars = None,
    sentences: Sentences = None,
    method: Method = DEFAULT_METHOD,
    stages: Stages = None,
    query: Query = None,
    one_story: OneStory = False,
    each: Each = False,
    fetch: Fetch = False,
    replace: Replace = False,
    publish: Annotated[
        bool, typer.Option("--publish", help="Show the stories in lists, digests and feeds.")
    ] = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Summarise articles, and store and print the summaries."""
    from newsloom.settings import load_settings
    from newsloom.workers.private import PrivateWorker

    settings = load_settings()
    options = settings.options(
        words=words, chars=chars, sentences=sentences, method=method, stages=stages, query=query
    )
    request = _Request(inputs, options, _grouping(one_story, each), fetch, replace)
    with PrivateWorker(settings) as worker:
        ids = request.submit(worker.client, live=False, listed=publish, interactive=False)
        worker.expected = len(ids) if one_story else request.read
        waiter = worker.client.follow(ids, private_worker=True)
        _print_outcomes(waiter, format, request.faults, worker.tend)
    request.faults.exit_if_any()


def submit(
    inputs: Inputs,
    wait: Annotated[bool, typer.Option("--wait", help="Wait, and print the summaries.")] = False,
    timeout: Annotated[
        float | None, typer.Option(min=0, help="Stop waiting after this many seconds.")
    ] = None,
    words: Words = None,
    chars: Chars = None,
    sentences: Sentences = None,
    method: Method = DEFAULT_METHOD,
    stages: Stages = None,
    query: Query = None,
    one_story: OneStory = False,
    each: Each = False,
    fetch: Fetch = False,
    replace: Replace = False,
    unlisted: Annotated[
        bool, typer.Option("--unlisted", help="Keep the stories off lists, digests and feeds.")
    ] = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Enqueue articles for the running workers, and print their jobs."""
    from newsloom.client import Client
    from newsloom.settings import load_settings

    settings = load_settings()
    options = settings.options(
        words=words, chars=chars, sentences=sentences, method=method, stages=stages, query=query
    )
    request = _Request(inputs, options, _grouping(one_story, each), fetch, replace)
    with Client(settings) as client:
        ids = request.submit(client, live=True, listed=not unlisted, interactive=wait)
        if wait:
            waiter = client.follow(ids)
            _print_outcomes(waiter, format, request.faults, _hint_if_idle(client), timeout)
        else:
            print_records(client.jobs.get_many(ids), format, job_row)
    request.faults.exit_if_any()


@dataclass
class _Request:
    inputs: list[str]
    options: Options
    grouping: Grouping
    fetch: bool
    replace: bool
    faults: Faults = field(default_factory=Faults)
    read: int = 0

    def submit(self, client: "Client", *, live: bool, listed: bool, interactive: bool) -> list[str]:
        return client.submit_stream(
            self._items(client.settings.allowed_hosts, client.settings.proxy),
            self.options,
            self.faults.add,
            grouping=self.grouping,
            live=live,
            listed=listed,
            replace=self.replace,
            interactive=interactive,
        )

    def _items(
        self, allowed_hosts: tuple[str, ...], proxy: str | None
    ) -> Iterator[Article | ReadyStory]:
        from newsloom.ingest import read_inputs

        found = read_inputs(self.inputs, fetch=self.fetch, allowed_hosts=allowed_hosts, proxy=proxy)
        with progress_bar("Reading") as bar:
            for item in self.faults.sift(found):
                self.read += 1
                if self.read % 100 == 0:
                    bar.show(self.read, None, f"Reading: {self.read:,}")
                yield cast(Article | ReadyStory, item)


def _grouping(one_story: bool, each: bool) -> Grouping:
    if one_story and each:
        raise InputError("--one-story and --each contradict each other; give one")
    return Grouping.ONE_STORY if one_story else Grouping.EACH if each else Grouping.AUTO


def _print_outcomes(
    waiter: "Waiter",
    format: Format,
    faults: Faults,
    watch: Callable[[list[Job]], None],
    timeout: float | None = None,
) -> None:
    printed = 0
    with progress_bar("Summarising") as bar:

        def tend(unfinished: list[Job]) -> None:
            watch(unfinished)
            bar.show(printed, printed + waiter.remaining if printed else None)

        for summary in faults.sift(waiter.outcomes(timeout, tend)):
            print_summary(summary, format)
            printed += 1


def _hint_if_idle(client: "Client") -> Callable[[list[Job]], None]:
    due: float | None = monotonic() + _HINT_AFTER_SECONDS

    def watch(unfinished: list[Job]) -> None:
        nonlocal due
        if any(job.state is JobState.RUNNING for job in unfinished):
            due = None
        elif due and monotonic() > due:
            faults = [f"{w.name} cannot work: {w.fault}" for w in client.workers() if w.fault]
            idle = "`newsloom up` or `newsloom worker` starts one."
            say(f"Still waiting for a worker. {faults[0] if faults else idle}")
            due = None

    return watch
