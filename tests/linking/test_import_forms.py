"""Every analysis follows a call, however the function was imported."""

from textwrap import indent

import pytest

from samples import report

BODY = """(name, rows):
    for row in rows:
        print(row)
    with open("/srv/notes/" + name) as handle:
        return handle.read()
"""
FUNCTION = f"def work{BODY}"
METHOD = "class Store:\n" + indent(FUNCTION.replace("(name", "(self, name"), "    ")
STATIC = "class Store:\n" + indent(f"@staticmethod\n{FUNCTION}", "    ")
ON_CLASS = "class Store:\n" + indent(
    "@classmethod\n" + FUNCTION.replace("(name", "(cls, name"), "    "
)
DISK = {"app/disk.py": FUNCTION, "app/__init__.py": ""}

# The other files, the caller's import, and what it calls.
PYTHON = {
    "direct": (DISK, "from app.disk import work", "work"),
    "aliased": (DISK, "from app.disk import work as run", "run"),
    "module attribute": (DISK, "import app.disk", "app.disk.work"),
    "aliased module": (DISK, "import app.disk as d", "d.work"),
    "module from its package": (DISK, "from app import disk", "disk.work"),
    "package with no __init__": ({"app/disk.py": FUNCTION}, "from app import disk", "disk.work"),
    "star import": (DISK, "from app.disk import *", "work"),
    "relative": (DISK, "from .disk import work", "work"),
    "relative module": (DISK, "from . import disk", "disk.work"),
    "package __init__": (
        DISK | {"app/__init__.py": "from .disk import work\n"},
        "from app import work",
        "work",
    ),
    "renamed re-export": (
        DISK | {"app/__init__.py": "from .disk import work as read\n"},
        "from app import read",
        "read",
    ),
    "star re-export": (
        DISK | {"app/__init__.py": "from .disk import *\n"},
        "import app",
        "app.work",
    ),
    "assigned alias": (
        {"app/disk.py": f"{FUNCTION}\nread = work\n"},
        "from app.disk import read",
        "read",
    ),
    "new instance": ({"app/disk.py": METHOD}, "from app.disk import Store", "Store().work"),
    "shared instance": (
        {"app/disk.py": f"{METHOD}\nstore = Store()\n"},
        "from app.disk import store",
        "store.work",
    ),
    "inherited method": (
        {
            "app/disk.py": METHOD,
            "app/notes.py": "from app.disk import Store\n\nclass Notes(Store):\n    size = 1\n",
        },
        "from app.notes import Notes",
        "Notes().work",
    ),
    "static method": ({"app/disk.py": STATIC}, "from app.disk import Store", "Store.work"),
    "class method": ({"app/disk.py": ON_CLASS}, "from app.disk import Store", "Store.work"),
}

JS_BODY = """(name, rows) {
  const path = "/srv/notes/" + name.trim();
  for (const row of rows) console.log(row);
  return fs.readFileSync(path);
}
"""
ES, COMMON = 'import fs from "fs";\n', 'const fs = require("fs");\n'
NAMED = {"app/lib/disk.js": f"{ES}export function work{JS_BODY}"}
CLASS = f"{ES}export class Store {{\nwork{JS_BODY}}}\n"
HEIR = 'import { Store } from "./disk.js";\nexport class Notes extends Store {}'


def disk(text):
    return {"app/lib/disk.js": text}


def barrel(text):
    return NAMED | {"app/lib/index.js": text}


JAVASCRIPT = {
    "direct": (NAMED, 'import { work } from "./lib/disk.js";', "work"),
    "aliased": (NAMED, 'import { work as run } from "./lib/disk.js";', "run"),
    "namespace": (NAMED, 'import * as disk from "./lib/disk";', "disk.work"),
    "barrel": (
        barrel('export { work } from "./disk.js";'),
        'import { work } from "./lib";',
        "work",
    ),
    "renamed re-export": (
        barrel('export { work as read } from "./disk.js";'),
        'import { read } from "./lib/index.js";',
        "read",
    ),
    "export *": (barrel('export * from "./disk.js";'), 'import { work } from "./lib";', "work"),
    "export * as": (
        barrel('export * as disk from "./disk.js";'),
        'import { disk } from "./lib";',
        "disk.work",
    ),
    "import, then export": (
        barrel('import { work } from "./disk.js";\nexport { work as read };'),
        'import { read } from "./lib";',
        "read",
    ),
    "default export": (
        disk(f"{ES}export default function work{JS_BODY}"),
        'import read from "./lib/disk.js";',
        "read",
    ),
    "default object": (
        disk(f"{ES}function work{JS_BODY}export default {{ work }};\n"),
        'import disk from "./lib/disk.js";',
        "disk.work",
    ),
    "CommonJS names": (
        disk(f"{COMMON}function work{JS_BODY}module.exports = {{ work }};\n"),
        'const { work } = require("./lib/disk");',
        "work",
    ),
    "CommonJS member": (
        disk(f"{COMMON}exports.work = function {JS_BODY}"),
        'const disk = require("./lib/disk");',
        "disk.work",
    ),
    "CommonJS function": (
        disk(f"{COMMON}module.exports = function {JS_BODY}"),
        'const read = require("./lib/disk");',
        "read",
    ),
    "shared instance": (
        disk(f"{CLASS}export const store = new Store();\n"),
        'import { store } from "./lib/disk.js";',
        "store.work",
    ),
    "default instance": (
        disk(f"{CLASS}export default new Store();\n"),
        'import store from "./lib/disk.js";',
        "store.work",
    ),
    "inherited method": (
        disk(CLASS) | {"app/lib/notes.js": HEIR},
        'import { Notes } from "./lib/notes.js";',
        "new Notes().work",
    ),
    "static method": (
        disk(CLASS.replace("work", "static work")),
        'import { Store } from "./lib/disk.js";',
        "Store.work",
    ),
}

# For each analysis, a caller's name and text. `@` stands for what it calls.
CALLERS = {
    "python": {
        "taint": (
            "app/main.py",
            "from flask import request\n\ndef note():\n    return {'a': @(request.args['n'], [])}",
        ),
        "contracts": ("app/main.py", "def note():\n    return @()"),
        "cost": ("app/main.py", "def notes(names):\n    return [@(each, names) for each in names]"),
        "reach": ("app/test_notes.py", "def test_note():\n    assert @('a', [1]) == 'text'"),
    },
    "javascript": {
        "taint": ("app/main.js", 'app.get("/", (req, res) => res.json(@(req.query.name, [])));'),
        "contracts": ("app/main.js", "console.log(@());"),
        "cost": ("app/main.js", "function notes(all) { for (const each of all) @(each, all); }"),
        "reach": ("app/notes.test.js", 'test("note", () => { expect(@("a", [1])).toBe("x"); });'),
    },
}
FORMS = {"python": PYTHON, "javascript": JAVASCRIPT}


def findings(document, rule):
    return [each for each in document["findings"] if each["rule"] == rule]


def follows_taint(document, _):
    return [each["severity"] for each in findings(document, "path-traversal")] == ["high"]


def follows_contracts(document, caller):
    found = [(e["path"], e["will_fail"]) for e in findings(document, "wrong-arguments")]
    return found == [(caller, caller.endswith(".py"))]


def follows_cost(document, caller):
    return {e["path"]: e["time_complexity"] for e in document["sources"]}[caller] == "O(n^2)"


def follows_reach(document, _):
    (home,) = (each for each in document["sources"] if "/disk." in each["path"])
    return home["functions"][0]["line"] + 2 in home["reached_lines"]


FOLLOWS = {
    "taint": follows_taint,
    "contracts": follows_contracts,
    "cost": follows_cost,
    "reach": follows_reach,
}


@pytest.mark.parametrize("analysis", FOLLOWS)
@pytest.mark.parametrize(("language", "form"), [(k, form) for k in FORMS for form in FORMS[k]])
def test_a_call_is_followed(language, form, analysis):
    files, imports, callee = FORMS[language][form]
    caller, text = CALLERS[language][analysis]
    document = report(files | {caller: f"{imports}\n{text.replace('@', callee)}\n"})
    assert FOLLOWS[analysis](document, caller), document["findings"]


@pytest.mark.parametrize("analysis", FOLLOWS)
def test_a_library_function_of_the_same_name_is_not(analysis):
    caller, text = CALLERS["python"][analysis]
    document = report(DISK | {caller: f"from gear import work\n{text.replace('@', 'work')}\n"})
    assert not FOLLOWS[analysis](document, caller)
