"""`newsloom fuse` and `newsloom coherence`: one stage, on the user's own sentences."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import typer

from newsloom.errors import InputError
from newsloom.kinds import METHODS, Kind, choose_method
from newsloom.producers.cli.output import Format, FormatOption, print_records
from newsloom.producers.cli.terminal import Faults, progress_bar

File = Annotated[str, typer.Argument(help="JSON Lines, or - for standard input.")]


def fuse(
    file: File,
    method: Annotated[str | None, typer.Option(help="The default is the transformer.")] = None,
    format: FormatOption = Format.JSON,
) -> None:
    """Fuse the sentences of each {"id", "sentences"} into one."""
    from newsloom.services.fusing import fuse_record

    _print_each(file, partial(fuse_record, method=method), format, "Fusing")


def coherence(
    file: File,
    method: Annotated[str | None, typer.Option(help=", ".join(METHODS[Kind.COHERENCE]))] = None,
    reorder: Annotated[bool, typer.Option("--reorder", help="Add the best order.")] = False,
    format: FormatOption = Format.JSON,
) -> None:
    """Score each {"id", "sentences"} or {"id", "text"} from 0 to 1."""
    from newsloom.services.assessing import assess_record

    chosen = choose_method(Kind.COHERENCE, method)
    _print_each(file, partial(assess_record, method=chosen, reorder=reorder), format, "Scoring")


def _print_each(file: str, handle: Callable[..., Any], format: Format, activity: str) -> None:
    from newsloom.ingest import read_rows
    from newsloom.services.direct import open_pipeline
    from newsloom.settings import load_settings

    pipeline = open_pipeline(load_settings())
    faults = Faults()

    def results() -> Any:
        with progress_bar(activity) as bar:
            for count, (where, record) in enumerate(faults.sift(read_rows(file))):
                if count % 20 == 0:
                    bar.show(count, None, f"{activity}: {count:,}")
                try:
                    yield handle(pipeline, record)
                except InputError as error:
                    faults.add(InputError(f"{where}: {error}"))

    print_records(results(), format, dict)
    faults.exit_if_any()
