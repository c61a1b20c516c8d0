"""`newsloom tokens`."""

from dataclasses import asdict
from typing import Annotated

import typer

import newsloom
from newsloom.producers.cli.output import Format, FormatOption, print_records
from newsloom.producers.cli.terminal import say

app = typer.Typer(help="Tokens for the HTTP API, and signing in to the page.", no_args_is_help=True)


def sign_in_link(client: "newsloom.Client", address: str) -> str:
    return f"{address.rstrip('/')}/sign-in?code={client.tokens.make_link_code()}"


@app.command()
def create(
    name: str,
    rights: Annotated[str, typer.Option(help="Some of read,submit,admin.")] = "read,submit",
) -> None:
    """Print a new token. Only its fingerprint is kept, so it cannot be shown again."""
    with newsloom.Client() as client:
        print(client.tokens.create(name, [right.strip() for right in rights.split(",")]))


@app.command("list")
def list_tokens(format: FormatOption = Format.TEXT) -> None:
    """Each token's name and rights."""
    with newsloom.Client() as client:
        empty = "No tokens. `newsloom tokens create NAME` makes one."
        print_records(client.tokens.list(), format, asdict, empty=empty)


@app.command()
def revoke(name: str) -> None:
    """End a token, and the sessions that it opened."""
    with newsloom.Client() as client:
        client.tokens.revoke(name)
    say(f"Revoked {name}.")


@app.command()
def link(
    address: Annotated[str, typer.Argument(help="The server.")] = "http://127.0.0.1:8000",
) -> None:
    """Print a link that signs one browser in as the operator, within an hour."""
    with newsloom.Client() as client:
        print(sign_in_link(client, address))


@app.command("sign-out")
def sign_out() -> None:
    """Sign every browser out, and end the links that have not been used."""
    with newsloom.Client() as client:
        client.tokens.sign_out_everyone()
    say("Every browser is signed out.")
