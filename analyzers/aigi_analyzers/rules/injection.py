"""Values that reach a place where text is run. The linker finds them: see project/flows.py."""

from collections.abc import Iterator

from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.rules.rule import Fault, Rule, rule

_MEASURES = "vulnerability_score input_validation"

SQL_INJECTION = Rule(
    "sql-injection",
    "security",
    _MEASURES,
    "high",
    fix="Keep the query's text fixed and pass the values as bound parameters.",
    codes="B608 B610 B611",
    follows_data=True,
    cwe=89,
    docs="""A value is joined into the text of a SQL query.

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
    """,
)
COMMAND_INJECTION = Rule(
    "command-injection",
    "security",
    _MEASURES,
    "high",
    fix="Pass the program and its arguments as a list, with no shell.",
    codes="B601 B602 B604 B605 B609",
    follows_data=True,
    cwe=78,
    docs="""A value reaches a shell's command line.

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
    """,
)
UNSAFE_DESERIALISATION = Rule(
    "unsafe-deserialisation",
    "security",
    _MEASURES,
    "medium",
    fix="Use a format that holds only data: JSON, or `yaml.safe_load`.",
    codes="B301 B302 B506 B614",
    follows_data=True,
    cwe=502,
    docs="""Data is loaded in a format that can run code.

    Loading a pickle, or YAML with the full loader, calls whatever the data names.

    Bad (a.py):
        import pickle
        def load(blob):
            return pickle.loads(blob)
    Good (a.py):
        import json
        def load(blob):
            return json.loads(blob)
    """,
)
HTML_INJECTION = Rule(
    "html-injection",
    "security",
    _MEASURES,
    "medium",
    fix="Escape the value, or set it as text (`textContent`, a template variable).",
    codes="B308 B701 B702 B703 B704",
    follows_data=True,
    cwe=79,
    docs="""A value is written into markup unescaped.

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
        from django.http import HttpResponse
        def greet(request):
            return HttpResponse("<b>" + request.GET["name"] + "</b>")
    Good (a.py):
        from django.http import HttpResponse
        from django.utils.html import escape
        def greet(request):
            return HttpResponse("<b>" + escape(request.GET["name"]) + "</b>")
    """,
)


@rule(
    "security",
    _MEASURES,
    "high",
    fix="Parse the text as data (JSON, a literal), or choose the action from a table.",
    codes="B102 B307",
    follows_data=True,
    cwe=95,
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
    for sink in code.knowledge.security.sinks:
        for call in code.calls_to(sink.calls) if sink.hazard == "code" else ():
            if call.arguments:
                yield Fault(call, f"`{written(call)}` runs code that is kept in a string", "medium")
