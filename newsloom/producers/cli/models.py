"""`newsloom models`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import newsloom
from newsloom.errors import InputError, TooLargeError
from newsloom.kinds import Kind
from newsloom.producers.cli.output import Format, FormatOption, print_fields, print_records
from newsloom.producers.cli.terminal import say
from newsloom.producers.cli.train import history
from newsloom.producers.formats import to_json

if TYPE_CHECKING:
    from newsloom.services.models import ModelVersion

app = typer.Typer(help="List, promote, roll back and move trained models.", no_args_is_help=True)
Name = Annotated[
    str, typer.Argument(metavar="MODEL", help="A version, or a slot for its active version.")
]
Language = Annotated[str | None, typer.Option(help="Only en, or only zh.")]
_LARGEST_FILE = 4 * 10**9


@app.command("list")
def list_models(
    kind: Kind | None = None, language: Language = None, format: FormatOption = Format.TEXT
) -> None:
    """Every version, and which are active."""
    with newsloom.Client() as client:
        versions = client.models.list(kind=kind, language=language)
    print_records(versions, format, _row, empty="No such models. `newsloom train` makes one.")


@app.command()
def show(name: Name, language: Language = None, format: FormatOption = Format.TEXT) -> None:
    """A version's encoder, settings, data and scores, and the run that made it."""
    with newsloom.Client() as client:
        version = client.models.get(name, language)
        run = next(iter(client.training.history(version=version.id, limit=1).items), None)
    if format is Format.JSON:
        print(to_json(asdict(version) | {"run": run}))
    else:
        made = {"run": run.id, "source": run.source, "gate": run.detail} if run else {}
        print_fields(asdict(version) | made)


@app.command()
def promote(name: Name, format: FormatOption = Format.TEXT) -> None:
    """Make a version active, whatever the gate said of it."""
    with newsloom.Client() as client:
        print_records([client.models.promote(name)], format, _row)


@app.command()
def rollback(
    name: Annotated[
        str, typer.Argument(metavar="[SLOT]", help="Or a kind. Needed if several could go back.")
    ] = "",
    language: Language = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Return to the version that was active before this one."""
    with newsloom.Client() as client:
        print_records([client.models.rollback(name, language)], format, _row)


@app.command()
def export(
    name: Name,
    path: Annotated[Path, typer.Argument(help="A file, a folder (for SLOT.safetensors), or -.")],
    language: Language = None,
) -> None:
    """Write a version as a safetensors file."""
    with newsloom.Client() as client:
        version = client.models.get(name, language)
        content = client.models.export(version.id)
    if str(path) == "-":
        sys.stdout.buffer.write(content)
        return
    try:
        target = path / f"{version.slot}.safetensors" if path.is_dir() else path
        target.write_bytes(content)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    say(f"Wrote {version.id} to {target}")


@app.command("import")
def import_model(
    file: Annotated[Path, typer.Argument(help="What `export` wrote.")],
    promote: Annotated[bool, typer.Option("--promote", help="Also make it active.")] = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Check an exported version and store it."""
    try:
        if file.stat().st_size > _LARGEST_FILE:
            raise TooLargeError(f"{file} is over the limit of 4 GB")
        content = file.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    with newsloom.Client() as client:
        version = client.models.import_(content, str(file))
        version = client.models.promote(version.id) if promote else version
    print_records([version], format, _row)
    if not version.active:
        say(f"`newsloom models promote {version.id}` makes it active.")


app.command()(history)


def _row(version: "ModelVersion") -> dict[str, Any]:
    row = {"id": version.id, "active": "yes" if version.active else "", "origin": version.origin}
    made = {"created": version.created, "records": version.data.get("records")}
    return row | made | {"scores": version.scores}
