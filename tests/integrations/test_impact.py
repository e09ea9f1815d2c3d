"""In an application the hook links only what a change can reach, and misses nothing by it."""

import json

import pytest

from aigi_scorer.gating import judging, sorting
from integrations.test_one_verdict import CHANGES, WIDE, edited
from samples import CLEAN

OPTIONS = ("--since", "HEAD", "--fail-on-complexity")
STEPS = "".join(f"    rows.add_{n}(rows.size_{n} + 1)\n" for n in range(20))
APPLICATION = {
    f"far/part_{n}.py": "".join(
        f"def step_{n}_{k}(rows):\n" + STEPS.replace("_", f"_{n}_{k}_") for k in range(4)
    )
    for n in range(6)
}
SINK = "import os\n\ndef run(line):\n    os.system('ping ' + line)\n"
SOURCE = "from flask import request\n\ndef asked():\n    return request.args['host']\n"
JOINS = "from sink import run\nfrom source import asked\n\ndef view():\n    run({})\n"
FLOW = {"sink.py": SINK, "source.py": SOURCE, "view.py": JOINS.format("'a'")}
CLEANS = "import shlex\n\ndef safe(text):\n    return shlex.quote(text)\n"
QUOTED = FLOW | {
    "clean.py": CLEANS,
    "view.py": "from clean import safe\n" + JOINS.format("safe(asked())"),
}
FIXED = FLOW | {
    "source.py": SOURCE.replace("request.args['host']", "'a'"),
    "view.py": JOINS.format("asked()"),
}
BARREL = {
    "lib/cart.js": "export function total(rows) {\n  return rows.length;\n}\n",
    "lib/index.js": 'export * from "./cart.js";\n',
    "till.js": 'import { total } from "./lib/index.js";\n\nconsole.log(total([]));\n',
}
PACKAGE = {
    "shop/__init__.py": "from .prices import *\n",
    "shop/prices.py": CLEAN,
    "till.py": "from shop import total\n\nprint(total([1], 1))\n",
}
BASE = "class Job:\n    def run(self, line):\n        raise NotImplementedError\n"
HEIR = "import os\nfrom base import Job\n\nclass Ping(Job):\n    def run(self, line):\n        {}\n"
CALLS = "from flask import request\nfrom base import Job\n\ndef view(job: Job):\n    job.run({})\n"
JOBS = {"base.py": BASE, "ping.py": HEIR.format("os.system(line)"), "view.py": CALLS.format("'a'")}
IDLE = JOBS | {"ping.py": HEIR.format("print(line)"), "view.py": CALLS.format("request.data")}
TOOL = {
    "examples/ping.py": "import os\nfrom flask import request\n\ndef ping():\n    os.system('a')\n",
    "view.py": "from examples.ping import ping\n\nping()\n",
}
SCRIPTS = {
    "web/a.js": "Array.prototype.add = function (row) {\n  this.push(row);\n};\n",
    "web/b.js": "const rows = [];\nrows.add(1);\n",
}
SHADOWED = {"a.py": "from gear import total\n\nprint(total([1]))\n"}
DECLARED = {
    "package.json": "{}",
    "tsconfig.json": "{}",
    "env.d.ts": "declare function tag(): string;\n",
    "a.ts": "export const build = tag();\n",
}
STARTED = {
    "requirements.txt": "flask\ngunicorn\n",
    "server.py": "import flask\n\napp = flask.Flask(__name__)\n",
    "Dockerfile": 'FROM python:3.12\nCOPY . .\nUSER web\nCMD ["gunicorn", "server:app"]\n',
}
THROUGH = {
    "gen.py": "# @generated\nfrom prices import total\n\nprint(total([1], 1))\n",
    "main.py": "import gen\n\nprint(gen)\n",
    "prices.py": CLEAN,
}
# Each is refused, for a fault that the changed files do not show alone.
FAR = {
    "a rename behind a barrel": edited(BARREL, "total", "sum", "lib/cart.js"),
    "a rename behind a star": edited(PACKAGE, "total", "added", "shop/prices.py"),
    "a source joined to a sink": (FLOW, {"view.py": JOINS.format("asked()")}),
    "a sanitiser that stops working": edited(QUOTED, "shlex.quote(text)", "text", "clean.py"),
    "a constant that becomes a source": (FIXED, {"source.py": SOURCE}),
    "a new sink for an old source": (
        FIXED | {"source.py": SOURCE, "sink.py": SINK.replace("os.system", "print")},
        {"sink.py": SINK},
    ),
    "a sink in an heir": (JOBS, {"view.py": CALLS.format("request.data")}),
    "an heir that gains a sink": (IDLE, {"ping.py": HEIR.format("os.system(line)")}),
    "an example that is in use": edited(TOOL, "'a'", "request.data", "examples/ping.py"),
    "a method that a script adds": edited(SCRIPTS, "add", "put", "web/a.js"),
    "a new file for an old import": (SHADOWED, {"gear.py": CLEAN}),
    "a start command's target": edited(STARTED, "app =", "site =", "server.py"),
    "a generated importer": edited(THROUGH, "total", "added", "prices.py"),
    "a declared type": edited(DECLARED, "tag()", "tag(kind: string)", "env.d.ts"),
}


@pytest.fixture
def linked(monkeypatch):
    """The files that each pass of the last command linked."""
    passes, judge = [], judging._judged

    def spy(paths, files, *rest):
        passes.append({each.shown for each in files})
        return judge(paths, files, *rest)

    monkeypatch.setattr(judging, "_judged", spy)
    return passes


@pytest.mark.parametrize("name", FAR)
def test_a_fault_far_from_the_change(run, change, linked, monkeypatch, name):
    before, after = FAR[name]
    if before is DECLARED:
        monkeypatch.delenv("AIGI_SCORER_DENO")
    change(APPLICATION | before, after)
    hook = run("hook", "--fail-on", "medium")
    assert linked[0].isdisjoint(APPLICATION) == (before is not DECLARED)
    assert hook.code == run("check", *OPTIONS, "--fail-on", "medium").code == 1


@pytest.mark.parametrize(
    "name",
    [
        name
        for name, (_, after, _) in CHANGES.items()
        if name.startswith(("Go", "Java", "TypeScript", "a renamed")) and all(after.values())
    ],
)
def test_a_change_within_an_application(run, change, linked, name):
    before, after, rule = CHANGES[name]
    change(APPLICATION | before, after)
    assert run("hook").code == bool(rule)
    assert linked[0].isdisjoint(APPLICATION)


def test_a_harmless_change_links_only_what_it_reaches(run, change, linked):
    change(APPLICATION | QUOTED | PACKAGE, {"clean.py": CLEANS.replace("text", "word")})
    assert run("hook").code == 0
    assert linked == [set(QUOTED)]


def test_the_index_follows_commits_that_the_hook_did_not_see(run, change, git):
    change(APPLICATION | {"till.py": "print(1)\n", "old.py": CLEAN}, {"a.py": "print(2)\n"})
    assert run("hook").code == 0
    git("rm", "--quiet", "old.py")
    change(PACKAGE, edited(PACKAGE, "total", "added", "shop/prices.py")[1])
    assert "till.py:1: " in run("hook").out


def test_an_import_is_followed_again_when_its_file_comes(run, change):
    change(APPLICATION | {"till.py": PACKAGE["till.py"]}, {"a.py": "print(2)\n"})
    assert run("hook").code == 0
    change({"shop.py": CLEAN}, {"shop.py": CLEAN.replace("total", "added")})
    assert "till.py:1: " in run("hook").out


def test_a_file_that_is_edited_as_its_import_comes_is_followed_again(run, change):
    change(APPLICATION | {"till.py": PACKAGE["till.py"]}, {"a.py": "print(2)\n"})
    assert run("hook").code == 0
    change({}, {"shop.py": CLEAN, "till.py": "\n" + PACKAGE["till.py"]})
    assert run("hook").code == 0
    change({}, {"shop.py": CLEAN.replace("total", "added")})
    assert "till.py:2: " in run("hook").out


def test_an_old_complex_function_is_passed_without_linking_the_past(run, change, monkeypatch):
    change({"fees.py": WIDE, "prices.py": CLEAN}, {"fees.py": WIDE + "X = 1\n"})
    monkeypatch.setattr(sorting, "card_of", None)
    assert run("hook", "--fail-on-complexity").code == 0


def test_a_damaged_index_is_made_again(run, change, cache):
    change(APPLICATION | PACKAGE, {"shop/prices.py": CLEAN.replace("total", "added")})
    first = run("hook")
    for path in (each for each in cache.rglob("*") if each.is_file()):
        path.write_bytes(path.read_bytes()[:40])
    assert run("hook") == first
    assert first.code == 1


@pytest.mark.parametrize(
    ("after", "passes"),
    [
        ({"prices.py": CLEAN + "X = 1\n"}, 1),
        ({"fees.py": WIDE + "X = 1\n"}, 1),
        ({"b.py": WIDE}, 2),
    ],
)
def test_only_a_new_complex_function_is_judged_again(run, change, linked, after, passes):
    change(APPLICATION | {"prices.py": CLEAN, "fees.py": "import prices\n" + WIDE}, after)
    assert (run("hook", "--fail-on-complexity").code, len(linked)) == (passes - 1, passes)


def test_a_copy_of_distant_code_is_seen(run, change):
    loops = "".join(
        f"    for row in rows.k{n}:\n        row.add(row.a * {n} + row.b)\n" for n in range(8)
    )
    fee = f"def fee(rows):\n{loops}{STEPS}"
    change(APPLICATION | {"fees.py": fee}, {"tolls.py": fee.replace("fee", "toll")})
    assert "duplicate-code" in run("hook", "--fail-on", "medium").out


@pytest.mark.parametrize(
    "after",
    [
        {"requirements.txt": "flask\n"},
        {"tsconfig.json": "{}"},
        {"till.py": None},
        {"patch.py": "import shop\n"},
    ],
)
def test_a_change_with_no_bound_links_everything(run, change, linked, after):
    change(APPLICATION | PACKAGE | {"patch.py": "import shop\n\nshop.rate = 1\n"}, after)
    assert run("hook").code == 0
    assert [each >= APPLICATION.keys() for each in linked] == [True]


@pytest.mark.parametrize(("name", "code"), [("total", 0), ("added", 2)])
def test_an_agents_edit_is_judged_in_the_same_way(run, change, linked, tmp_path, name, code):
    change(APPLICATION | PACKAGE, {"shop/prices.py": CLEAN.replace("total", name) + "X = 1\n"})
    event = {
        "cwd": str(tmp_path / "far"),
        "tool_input": {"file_path": str(tmp_path / "shop/prices.py")},
    }
    assert run("claude-hook", stdin=json.dumps(event)).code == code
    assert linked[0] == {f"../{each}" for each in PACKAGE}
