"""Values that reach a place where text is run."""

import re
from collections.abc import Callable, Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name, written
from aigi_analyzers.facts.origins import Origin, Origins, Trust
from aigi_analyzers.facts.sinks import flows_into, is_fixed_throughout, whence
from aigi_analyzers.knowledge.tables.security import Hazard
from aigi_analyzers.rules.rule import Fault, rule

_MEASURES = "vulnerability_score input_validation"
_SQL = re.compile(
    r"\b(?:select\b.*\bfrom|insert\s+(?:or\s+\w+\s+)?into|update\b.*\bset|delete\s+from"
    r"|(?:drop|create|alter|truncate)\s+(?:table|database|user)|where\b.*=|order\s+by)",
    re.IGNORECASE | re.DOTALL,
)


def _fixed(hazard: Hazard) -> Callable[[m.Node, Code], bool]:
    return lambda statement, code: is_fixed_throughout(statement, hazard, code)


def _graded(place: m.Node, origin: Origin, sink: str, *, is_grave: bool) -> Fault:
    message = f"{whence(origin)} reaches {sink}"
    if origin.trust is Trust.OUTSIDE:
        return Fault(place, message, "critical")
    return Fault(place, message) if is_grave else Fault(place, message, "medium", "medium")


def _is_spliced_parameter(origin: Origin) -> bool:
    return origin.spliced and origin.trust is Trust.PARAMETER


@rule(
    "security",
    _MEASURES,
    "high",
    fix="Keep the query's text fixed and pass the values as bound parameters.",
    codes="B608 B610 B611",
    follows_data=True,
    acquits=_fixed("sql"),
)
def sql_injection(code: Code) -> Iterator[Fault]:
    """A value is joined into the text of a SQL query.

    Whoever supplies the value can rewrite the query, and read or destroy any table.

    Bad (a.py):
        def find(cursor, name):
            return cursor.execute(f"SELECT id FROM users WHERE name = '{name}'")
    Good (a.py):
        def find(cursor, name):
            return cursor.execute("SELECT id FROM users WHERE name = ?", (name,))
    Bad (a.js):
        const find = (db, name) => db.query("SELECT id FROM users WHERE name = '" + name + "'");
    Good (a.js):
        const find = (db, name) => db.query("SELECT id FROM users WHERE name = $1", [name]);
    """
    for call, origin in flows_into("sql", code):
        is_raw = origin.trust is Trust.OUTSIDE and last_name(call.callee).startswith("execute")
        if is_raw or (origin.spliced and _SQL.search(origin.text)):
            sink = f"the text of a query in `{written(call)}`"
            yield _graded(call, origin, sink, is_grave=_is_spliced_parameter(origin))


@rule(
    "security",
    _MEASURES,
    "high",
    fix="Pass the program and its arguments as a list, with no shell.",
    codes="B601 B602 B604 B605 B609",
    follows_data=True,
    acquits=_fixed("shell"),
)
def command_injection(code: Code) -> Iterator[Fault]:
    """A value reaches a shell's command line.

    A `;` or a `$(...)` in the value runs any program with this one's rights.

    Bad (a.py):
        import subprocess
        def pack(folder):
            subprocess.run("tar cf out.tar " + folder, shell=True)
    Good (a.py):
        import subprocess
        def pack(folder):
            subprocess.run(["tar", "cf", "out.tar", "--", folder])
    Bad (a.js):
        import { exec } from "node:child_process";
        export const pack = (folder) => exec(`tar cf out.tar ${folder}`);
    Good (a.js):
        import { execFile } from "node:child_process";
        export const pack = (folder) => execFile("tar", ["cf", "out.tar", "--", folder]);
    """
    for call, origin in flows_into("shell", code):
        if origin.trust:
            sink = f"a shell through `{written(call)}`"
            yield _graded(call, origin, sink, is_grave=origin.trust is Trust.PARAMETER)


@rule(
    "security",
    _MEASURES,
    "high",
    fix="Parse the text as data (JSON, a literal), or choose the action from a table.",
    codes="B102 B307",
    follows_data=True,
    acquits=_fixed("code"),
)
def code_injection(code: Code) -> Iterator[Fault]:
    """Text is run as code.

    Whoever supplies the text controls the process. Fixed text is charged less, and is analysed
    like any other code.

    Bad (a.py):
        def parse(text):
            return eval(text)
    Good (a.py):
        import ast
        def parse(text):
            return ast.literal_eval(text)
    Bad (a.js):
        export const parse = (text) => eval(text);
    Good (a.js):
        export const parse = (text) => JSON.parse(text);
    """
    for call, origin in flows_into("code", code):
        if origin.trust:
            sink = f"`{written(call)}`, which runs it"
            yield _graded(call, origin, sink, is_grave=origin.trust is Trust.PARAMETER)
        else:
            yield Fault(call, f"`{written(call)}` runs code that is kept in a string", "medium")


@rule(
    "security",
    _MEASURES,
    "medium",
    fix="Use a format that holds only data: JSON, or `yaml.safe_load`.",
    codes="B301 B302 B506 B614",
    follows_data=True,
)
def unsafe_deserialisation(code: Code) -> Iterator[Fault]:
    """Data is loaded in a format that can run code.

    Loading a pickle, or YAML with the full loader, calls whatever the data names.

    Bad (a.py):
        import pickle
        def load(blob):
            return pickle.loads(blob)
    Good (a.py):
        import json
        def load(blob):
            return json.loads(blob)
    """
    for call, origin in flows_into("pickle", code):
        if origin.trust:
            yield _graded(call, origin, f"`{written(call)}`", is_grave=False)


@rule(
    "security",
    _MEASURES,
    "medium",
    fix="Escape the value, or set it as text (`textContent`, a template variable).",
    codes="B308 B701 B702 B703 B704",
    follows_data=True,
)
def html_injection(code: Code) -> Iterator[Fault]:
    """A value is written into markup unescaped.

    A script in the value runs in the browser of whoever views the page.

    Bad (a.js):
        export function greet(box, name) {
          box.innerHTML = `<b>${name}</b>`;
        }
    Good (a.js):
        export function greet(box, name) {
          box.textContent = name;
        }
    Bad (a.py):
        from flask import render_template_string, request
        def greet():
            return render_template_string("<b>" + request.args["name"] + "</b>")
    Good (a.py):
        from flask import render_template_string, request
        def greet():
            return render_template_string("<b>{{ name }}</b>", name=request.args["name"])
    """
    # These calls also send JSON and plain text, so only a joined string counts.
    found: list[tuple[m.Node, Origin]] = [
        (call, origin)
        for call, origin in flows_into("html", code)
        if origin.spliced and (origin.trust is Trust.OUTSIDE or "<" in origin.text)
    ]
    origins, properties = Origins(code, "html"), code.knowledge.security.markup_properties
    for node in (*code.module.every(m.Assign), *code.module.every(m.Entry)):
        match node:
            case m.Assign([key], m.Node() as value) | m.Entry(key, value):
                if last_name(key) in properties:
                    found.append((node, origins.of(value)))
    for place, origin in found:
        message = f"{whence(origin)} is written into HTML unescaped"
        if origin.trust is Trust.OUTSIDE:
            yield Fault(place, message, "high")
        elif origin.trust:
            yield Fault(place, message, confidence="medium")
