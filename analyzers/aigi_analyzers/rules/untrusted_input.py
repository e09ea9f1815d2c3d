"""Outside input that chooses a file, a server or a destination, unchecked."""

import re
from collections.abc import Iterator

from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.origins import Trust
from aigi_analyzers.facts.sinks import flows_into, whence
from aigi_analyzers.rules.rule import Fault, rule

_MEASURES = "input_validation vulnerability_score"
_FIXED_SITE = re.compile(r"(?:\w+://[^/\s]+)?/\w|\w+://[^/\s]+/")


@rule(
    "security",
    _MEASURES,
    "high",
    fix="Reduce it to a bare file name, or check that the resolved path stays in its folder.",
    follows_data=True,
)
def path_traversal(code: Code) -> Iterator[Fault]:
    """A request chooses which file is opened.

    With `../` in the value, it reads or overwrites any file that the server can.

    Bad (a.py):
        from flask import request, send_file
        def download():
            return send_file("files/" + request.args["name"])
    Good (a.py):
        import os
        from flask import request, send_file
        def download():
            return send_file("files/" + os.path.basename(request.args["name"]))
    Bad (a.js):
        export const download = (req, res) => res.sendFile("/srv/files/" + req.query.name);
    Good (a.js):
        import path from "node:path";
        export const download = (req, res) => res.sendFile("/srv/" + path.basename(req.query.name));
    """
    for call, origin in flows_into("path", code):
        if origin.trust is Trust.OUTSIDE and not origin.is_typed_in:
            yield Fault(call, f"{whence(origin)} chooses the path in `{written(call)}`")


@rule(
    "security",
    _MEASURES,
    "high",
    fix="Fix the host in the code, or look it up in a list of allowed ones.",
    follows_data=True,
)
def request_forgery(code: Code) -> Iterator[Fault]:
    """A request chooses which server this one calls.

    The caller can reach services that only this server can see.

    Bad (a.js):
        export const relay = (req) => fetch(req.query.url);
    Good (a.js):
        export const relay = (req) => fetch(`https://example.com/items/${req.query.id}`);
    """
    for call, origin in flows_into("request", code):
        is_open = not (origin.spliced and _FIXED_SITE.match(origin.text))
        if origin.trust is Trust.OUTSIDE and is_open and not origin.is_typed_in:
            yield Fault(call, f"{whence(origin)} chooses the address in `{written(call)}`")


@rule(
    "security",
    _MEASURES,
    "medium",
    fix="Redirect only to paths of this site, or to addresses on a list.",
    follows_data=True,
)
def open_redirect(code: Code) -> Iterator[Fault]:
    """A request chooses where the user is sent next.

    A link to this site can then land on a look-alike that asks for the password.

    Bad (a.js):
        export const done = (req, res) => res.redirect(req.query.next);
    Good (a.js):
        export const done = (req, res) => res.redirect(`/orders/${req.query.id}`);
    """
    for call, origin in flows_into("redirect", code):
        is_open = not (origin.spliced and _FIXED_SITE.match(origin.text))
        if origin.trust is Trust.OUTSIDE and is_open:
            yield Fault(call, f"{whence(origin)} chooses where `{written(call)}` sends the user")
