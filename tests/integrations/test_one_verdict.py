"""A change gets the same verdict from the hook as from `check --since`."""

import json

import pytest

from samples import CLEAN, INJECTS, block, gated, made_up, token

PRICES = {"prices.py": CLEAN, "till.py": "from prices import total\n\nprint(total([1], 1))\n"}
CART = {
    "cart.js": "export function total(rows) {\n  return rows.length;\n}\n",
    "till.js": 'import { total } from "./cart.js";\n\nconsole.log(total([]));\n',
}
TEST = "from prices import total\n\ndef test_total():\n    {}\n    assert total([1], 1) == 1\n"
RUNS = "import os\n\ndef main():\n    os.system({})\n"
HIGH = "import os\n\ndef ping(host):\n    return os.system('ping ' + host)\n"
PLOT = {"cell_type": "code", "source": "print(1)", "outputs": [{"image/png": "A" * 3_000_000}]}
PACKAGE = {"a/aigi-scorer.toml": 'exclude = ["/old"]\n[rules]\nsql-injection = "off"\n'}
WIDE = "def fee(a):\n" + "".join(f"    if a.k{n}:\n        a.add({n})\n" for n in range(20))
GUARDED = "try:\n    from local_settings import *\nexcept ImportError:\n    pass\n"
GO_PRICES = "package prices\n\nfunc Total(count int) int {\n\treturn count * 2\n}\n"
GO_MAIN = 'package main\n\nimport "example.com/shop/prices"\n\nfunc main() {\n\tprintln(@)\n}\n'
GO = {
    "go.mod": "module example.com/shop\n",
    "prices/prices.go": GO_PRICES,
    "main.go": GO_MAIN.replace("@", "prices.Total(1)"),
}
GO_TILL = "package prices\n\ntype Till struct{ n int }\n\n" + GO_PRICES[16:].replace(
    "func", "func (t *Till)"
)
GO_METHOD = GO | {
    "prices/prices.go": GO_TILL,
    "main.go": GO_MAIN.replace("@", "1")
    + "\nfunc pay(t *prices.Till) int {\n\treturn t.Total(1)\n}\n",
}
GO_BESIDE = GO | {"prices/fee.go": "package prices\n\nfunc Fee() int {\n\treturn half(4)\n}\n"}
GO_HALF = "package prices\n\nfunc half(count int) int {\n\treturn count / 2\n}\n"
JAVA_PRICES = (
    "package shop;\npublic class Prices {\n  public int total(int n) { return n * 2; }\n}\n"
)
JAVA_TILL = "import shop.Prices;\nclass Till {\n  int pay(Prices p) { return p.total(1); }\n}\n"
JAVA = {"shop/Prices.java": JAVA_PRICES, "app/Till.java": JAVA_TILL}
JAVA_FACE = "package shop;\npublic interface Prices {\n  int total(int n);\n}\n"
JAVA_FLAT = JAVA_PRICES.replace("Prices", "Flat implements Prices")
JAVA_SERVICE = JAVA | {"shop/Prices.java": JAVA_FACE, "shop/Flat.java": JAVA_FLAT}
TS = {
    "cart.ts": "export function total(n: number) {\n  return [n];\n}\n",
    "till.ts": 'import { total } from "./cart";\n\nconsole.log(total(1));\n',
}
ALIAS = '{"compilerOptions": {"paths": {"#/*": ["./*"]}}}'
STYLED = CART | {
    "jsconfig.json": ALIAS,
    "till.js": 'import "./till.css";\n' + CART["till.js"].replace("./", "#/"),
    "till.css": "",
}
TYPED = {"row.ts": "export type Row = 1;\n", "a.ts": 'import type { Row } from "./row";\n'}
NEEDS = {"requirements.txt": "flask\ngear\njinja2\n", "a.py": "import gear, jinja2\n"}


def edited(files, old, new, *names):
    return files, {name: files[name].replace(old, new) for name in names}


# What was there, the change (None deletes), and the rule that refuses it.
CHANGES = {
    "a renamed export": (CART, {"cart.js": CART["cart.js"].replace("total", "sum")}, "missing-"),
    "a new required parameter": (PRICES, {"prices.py": CLEAN.replace("t):", "t, tax):")}, "argum"),
    "a deleted file": (PRICES, {"prices.py": None}, "deleted-module"),
    "a moved file": (CART, {"cart.js": None, "lib/cart.js": CART["cart.js"]}, "deleted-module"),
    "a file that becomes a package": (PRICES, {"prices.py": None, "prices/__init__.py": CLEAN}, ""),
    "a file that becomes TypeScript": (CART, {"cart.js": None, "cart.ts": CART["cart.js"]}, ""),
    "a module that joins its package": (
        {"shop/__init__.py": "", "shop/total.py": CLEAN, "a.py": "from shop import total\n"},
        {"shop/__init__.py": CLEAN, "shop/total.py": None},
        "",
    ),
    "a deleted file that shadowed the library": (
        {"queue.py": CLEAN, "a.py": "import queue\nprint(queue)\n"},
        {"queue.py": None},
        "",
    ),
    "an unrelated namesake of a library": (
        {"tools/yaml.py": CLEAN, "b.py": "import yaml\nprint(yaml)\n"},
        {"tools/yaml.py": None},
        "",
    ),
    "a file that may be absent": (
        {"local_settings.py": "DEBUG = True\n", "settings.py": GUARDED},
        {"local_settings.py": None},
        "",
    ),
    "a copy that becomes a requirement": (
        {"six.py": CLEAN, "a.py": "import six\nprint(six)\n"},
        {"six.py": None, "requirements.txt": "six==1.17.0\n"},
        "",
    ),
    "a deleted module of a package": (
        {"shop/__init__.py": "", "shop/total.py": CLEAN, "a.py": "from shop import total\n"},
        {"shop/total.py": None},
        "deleted-module",
    ),
    "a deleted asset": (STYLED, {"till.css": None}, "unresolved-import"),
    "a dropped alias": (STYLED, {"jsconfig.json": ALIAS.replace("./", "./lib/")}, "unresolved-"),
    "a rename behind an alias": (*edited(STYLED, "total", "sum", "cart.js"), "missing-export"),
    "a renamed type": (*edited(TYPED, "Row", "Line", "row.ts"), "missing-export"),
    "a dropped requirement": (NEEDS, {"requirements.txt": "flask\n"}, "undeclared-dependency"),
    "one that a stale lock still has": (
        NEEDS | {"uv.lock": '[[package]]\nname = "gear"\n'},
        {"requirements.txt": "flask\n"},
        "undeclared-dependency",
    ),
    "one that another brings": (NEEDS, {"requirements.txt": "flask\ngear\n"}, ""),
    "an old undeclared package": (
        NEEDS | {"b.py": "import cog\n"},
        {"requirements.txt": "flask\ngear\njinja2\nruff\n"},
        "",
    ),
    "Go: a renamed function": (*edited(GO, "Total", "Sum", "prices/prices.go"), "missing-export"),
    "Go: one within its package": (
        GO_BESIDE | {"prices/half.go": GO_HALF},
        {"prices/half.go": GO_HALF.replace("half", "halve")},
        "missing-export",
    ),
    "Go: one that is now generated": (
        GO_BESIDE | {"prices/half.go": GO_HALF},
        {"prices/half.go": "// Code generated by gear. DO NOT EDIT.\n\n" + GO_HALF},
        "",
    ),
    "Go: a renamed method": (*edited(GO_METHOD, "Total", "Sum", "prices/prices.go"), "unknown-"),
    "Go: a new parameter": (
        *edited(GO, "count int", "count, tax int", "prices/prices.go"),
        "argum",
    ),
    "Go: a deleted package": (GO, {"prices/prices.go": None}, "deleted-module"),
    "Go: a renamed file": (GO, {"prices/prices.go": None, "prices/total.go": GO_PRICES}, ""),
    "Java: a renamed method": (*edited(JAVA, "total", "sum", "shop/Prices.java"), "unknown-"),
    "Java: a new parameter": (*edited(JAVA, "int n", "int n, int m", "shop/Prices.java"), "argum"),
    "Java: one in an interface": (
        *edited(JAVA_SERVICE, "int n", "int n, int m", "shop/Prices.java", "shop/Flat.java"),
        "wrong-arguments",
    ),
    "Java: a deleted class": (JAVA, {"shop/Prices.java": None}, "deleted-module"),
    "Java: one in the project's own group": (
        {
            "pom.xml": "<project><groupId>shop</groupId><artifactId>till</artifactId></project>",
            "shop/Prices.java": JAVA_PRICES,
            "shop/app/Till.java": f"package shop.app;\n{JAVA_TILL}",
        },
        {"shop/Prices.java": None},
        "deleted-module",
    ),
    "Java: a deleted package": (
        JAVA | {"app/Till.java": JAVA_TILL.replace("shop.Prices", "shop.*")},
        {"shop/Prices.java": None},
        "deleted-module",
    ),
    "Java: a class that moves to another module": (
        JAVA,
        {"shop/Prices.java": None, "core/shop/Prices.java": JAVA_PRICES},
        "",
    ),
    "Java: a class that becomes Kotlin": (
        JAVA,
        {"shop/Prices.java": None, "shop/Prices.kt": "package shop\nclass Prices\n"},
        "",
    ),
    "TypeScript: a new parameter": (*edited(TS, "number", "number, m: number", "cart.ts"), "argum"),
    "TypeScript: an optional one": (*edited(TS, "number", "number, m?: number", "cart.ts"), ""),
    "a test's password": (PRICES, {"test_a.py": TEST.format(f'password = "{made_up()}"')}, ""),
    "a test's token": (PRICES, {"test_a.py": TEST.format(f'key = "{token()}"')}, "secret"),
    "a package's rules": (PACKAGE, {"a/db.py": INJECTS, "a/old/b.py": HIGH}, ""),
    "another package's rules": (PACKAGE, {"b/db.py": INJECTS}, "sql-injection"),
    "a package's limit": ({"a/aigi-scorer.toml": "complexity_max = 30"}, {"a/b.py": WIDE}, ""),
    "the root's limit": ({"a/aigi-scorer.toml": "complexity_max = 30"}, {"b.py": WIDE}, "complex"),
    "a model's credit": (PRICES, {"a.py": "# Generated by ChatGPT\n" + HIGH}, "command-injection"),
    "a generated file": (PRICES, {"a.py": "# @generated\n" + HIGH}, ""),
    "a critical finding in one": (PRICES, {"a.py": "# @generated\n" + INJECTS}, "sql-injection"),
    "an old one in it": (
        {"a.py": "# @generated\n" + INJECTS},
        {"a.py": "# @generated\n" + INJECTS + WIDE},
        "",
    ),
    "one behind an attribute": (
        {".gitattributes": "a.py linguist-generated\n"},
        {"a.py": INJECTS},
        "sql-injection",
    ),
    "a token in a bundle": (PRICES, {"a.min.js": f'var a="{token()}";\n'}, "hardcoded-secret"),
    "a large generated file": (PRICES, {"a.py": "# @generated\n" + "a = 1\n" * 400_000}, ""),
    "an ignored file": (
        {"a.py": CLEAN},
        {".gitignore": "a.py\n", "a.py": INJECTS},
        "sql-injection",
    ),
    "a hidden folder": (PRICES, {".tools/a.py": INJECTS}, "sql-injection"),
    "a secret for a secret": (
        {"a.py": f'PASSWORD = "{made_up()}"\n'},
        {"a.py": "PASSWORD = input()\n", "b.py": f'TOKEN = "{made_up(1)}"\n'},
        "hardcoded-secret",
    ),
    "another value on the line": (
        {"a.py": f'PASSWORD = "{made_up()}"\n'},
        {"a.py": f'PASSWORD = "{made_up(1)}"\n'},
        "hardcoded-secret",
    ),
    "a moved secret": (
        {"a.py": f'PASSWORD = "{made_up()}"\n'},
        {"a.py": None, "b.py": f'import os\nPASSWORD = "{made_up()}"\n'},
        "",
    ),
    "a main for a main": (
        {"a/main.py": RUNS.format('"ping " + input()')},
        {"a/main.py": None, "b/main.py": RUNS.format('"rm " + input()')},
        "command-injection",
    ),
    "a function for a function": (
        {"a.py": RUNS.format('"ping " + input()')},
        {"a.py": RUNS.format('"rm " + input()').replace("main", "clear")},
        "command-injection",
    ),
    "a renamed function": ({"a.py": INJECTS}, {"a.py": INJECTS.replace("find_user", "find")}, ""),
    "an unreadable file left alone": ({"a.py": b"\0" * 9}, {"b.py": CLEAN}, ""),
    "an unreadable file that is changed": ({"a.py": CLEAN}, {"a.py": b"\0" * 9}, "not-analysed"),
    "a notebook with a plot": (PRICES, {"a.ipynb": json.dumps({"cells": [PLOT]})}, ""),
    "an illustration": (PRICES, {"README.md": block("Client(<your key>)\nx = (\n")}, ""),
    "one with no source beside it": ({}, {"README.md": block("Client(<your key>)\nx = (\n")}, ""),
    "a token in a manual": (PRICES, {"README.md": block(f'Client("{token()}")\n')}, "secret"),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change(run, change, name):
    *sides, rule = CHANGES[name]
    change(*sides)
    options = ("--since", "HEAD", "--base-settings", "--fail-on-complexity")
    found = gated(run, *options)
    failing = [
        each
        for number, each in enumerate(found["findings"])
        if number in found["gate"]["failing"] or each["rule"] == "not-analysed"
    ]
    assert [rule in each["rule"] for each in failing] == [True] * bool(rule)
    hook = run("hook", "--fail-on-complexity")
    assert hook.code == run("check", *options).code
    assert bool(hook.code) == bool(rule)
    assert all(f"{each['path']}:{each['line']}: " in hook.out for each in failing)


@pytest.mark.parametrize("name", ["a secret for a secret", "a main for a main", "a moved secret"])
def test_a_baseline_tells_new_from_old_as_a_commit_does(run, write, tmp_path, name):
    before, after, rule = CHANGES[name]
    write(before)
    run("check", "--update-baseline")
    for file, text in after.items():
        (tmp_path / file).unlink() if text is None else write({file: text})
    assert run("check", "--baseline", "aigi-scorer-baseline.json").code == bool(rule)


@pytest.mark.parametrize(
    "name", ["a renamed export", "a model's credit", "a critical finding in one"]
)
def test_claude_hears_of_it_too(run, change, tmp_path, name):
    before, after, rule = CHANGES[name]
    change(before, after)
    event = {"tool_input": {"file_path": str(tmp_path / next(iter(after)))}}
    outcome = run("claude-hook", stdin=json.dumps(event))
    assert (outcome.code, rule in outcome.err) == (2, True)


@pytest.mark.parametrize(
    "loosening",
    [
        {".gitattributes": "a/b.py linguist-generated\n"},
        {"a/aigi-scorer.toml": 'exclude = ["b.py"]'},
        {"a/pyproject.toml": '[tool.aigi-scorer.rules]\ncommand-injection = "off"'},
        {},
    ],
    ids=["attributes", "exclude", "rule", "baseline"],
)
def test_a_change_cannot_loosen_its_own_gate(run, change, git, loosening):
    change(PRICES, {"a/b.py": HIGH, **loosening})
    if not loosening:
        run("check", "--update-baseline")
    assert (run("hook").code, run("check", "--since", "HEAD").code) == (0, 0)
    assert run("check", "--since", "HEAD", "--base-settings").code == 1


@pytest.mark.parametrize("options", [("--fail-on", "low"), ()])
def test_untested_code_fails_both_where_it_is_made_to(run, change, options):
    settings = "" if options else '[rules]\nuntested-code = "high"\n'
    change({"aigi-scorer.toml": settings}, {"a.py": CLEAN})
    assert run("hook", *options).code == run("check", "--since", "HEAD", *options).code == 1


def test_a_packages_own_baseline_counts_from_the_root(run, commit):
    commit({"a/aigi-scorer.toml": "", "a/db.py": INJECTS})
    assert run("hook", "a/db.py").code == 1
    run("check", "a", "--update-baseline")
    assert run("hook", "a/db.py").code == 0


def test_an_unreadable_file_that_is_spared_is_still_reported(run, change):
    change({"a.py": b"\0" * 9}, {"b.py": CLEAN})
    assert gated(run, "--since", "HEAD")["status"] == "incomplete"
    assert "a binary file" in run("check", "--since", "HEAD").out
    assert run("check").code == 2
