"""The pages that say why a request was refused."""

import secrets
from contextlib import suppress

from fastapi import Request, Response

from newsloom.errors import NewsloomError
from newsloom.producers.http.access import visitor
from newsloom.producers.http.page.forms import InterruptedFormError, typing_cookie
from newsloom.producers.http.page.rendering import go_to, render
from newsloom.producers.http.problems import Refusal
from newsloom.services.tokens import keyed


def show_refusal(request: Request, refusal: Refusal) -> Response:
    if refusal.status == 401:
        path, query = request.scope["path"], request.scope["query_string"].decode("latin-1")
        return go_to("/sign-in", next=f"{path}?{query}" if query else path)
    # An unknown address is refused before anyone asks who the visitor is, and the tabs need that.
    with suppress(NewsloomError):
        if refusal.status < 500:
            request.state.token = visitor(request)
    response = render(request, "problem.html", refusal.status, refusal=refusal)
    response.headers.update(refusal.headers)
    return response


def show_form_again(request: Request, error: Exception) -> Response:
    assert isinstance(error, InterruptedFormError)
    given = {"form": error.template, "typed": error.typed, "admitted": error.admitted}
    secret = request.cookies.get(typing_cookie(request)) or secrets.token_hex(24)
    response = render(request, "again.html", 403, lasting_key=keyed(secret, "form"), **given)
    secure = request.scope["scheme"] == "https"
    response.set_cookie(
        typing_cookie(request), secret, secure=secure, httponly=True, samesite="strict"
    )
    return response
