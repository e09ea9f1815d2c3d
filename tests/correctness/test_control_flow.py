"""Every way to leave a block, against everything that asks whether a block is left."""

from textwrap import indent

import pytest

from correctness.verdicts import cards

PYTHON = """\
import contextlib, os, re, sys
from typing import NoReturn
from flask import request
from elsewhere import stop, lock, cleanup, manager, retry
def die(why):
    print(why)
    sys.exit(1)
def give_up():
    die("no")
def declared() -> NoReturn:
    stop()
def unwritten():
    raise NotImplementedError
def nothing():
    raise ValueError
    yield
@retry
def wrapped():
    raise ValueError
async def later():
    raise ValueError
"""
JAVASCRIPT = """\
import { exec } from "child_process";
import { stop, cleanup, app } from "elsewhere";
function die(why) { console.error(why); process.exit(1); }
"""
JAVA = """\
class A {
  private static void die() { System.exit(1); }
  void refuse() { throw new IllegalStateException(); }
"""
GO = """\
package a
import ("os"; "os/exec"; "net/http"; "slices"; "regexp")
var _, _, _, _ = exec.Command, http.Get, slices.Max[[]int], regexp.Compile
func die() { os.Exit(1) }
func recovers() { defer cleanup(); panic("no") }
"""
C = """\
#include <stdlib.h>
static void die(void) { exit(1); }
"""
PRELUDES = {
    "py": PYTHON,
    "js": JAVASCRIPT,
    "java": JAVA,
    "go": GO,
    "c": C,
    "rs": "",
    "cs": "",
    "sh": "",
}

# The rule is silent where the block is left, but for the two that report its being left.
USERS = {
    "py": {
        "empty-input": "def f(xs, k):\n    if not xs:\n@@\n    return min(xs)",
        "null-dereference": "def f(s, k):\n    if not re.match('a', s):\n@@\n"
        "    return re.match('a', s).group()",
        "command-injection": "def f(k):\n    name = request.args['n']\n"
        "    if not name.isalnum():\n@@\n    os.system('ls ' + name)",
        "missing-return": "def f(k):\n    if k:\n        return 1\n    else:\n@@",
        "unreachable-code": "def f(k):\n    if k:\n@@\n        cleanup(k)",
    },
    "js": {
        "empty-input": "export function f(xs, k) { if (!xs.length) { @@ }\n"
        "return xs.reduce((a, b) => a + b); }",
        "command-injection": "app.get('/', (req, res, k) => { const name = req.query.n;\n"
        "if (!/^[a-z]+$/.test(name)) { @@ } exec('ls ' + name); });",
        "missing-return": "export function f(k) { if (k) { return 1; } else { @@ } }",
        "unreachable-code": "export function f(k) { @@\ncleanup(k); }",
    },
    "java": {
        "null-dereference": 'void f(int k) { if (System.getenv("A") == null) { @@ }\n'
        'use(System.getenv("A").trim()); } }',
        "unreachable-code": "void f(int k) { @@\ncleanup(k); } }",
    },
    "go": {
        "empty-input": "func F(xs []int, k int) { if len(xs) == 0 { @@ }\nuse(slices.Max(xs)) }",
        "unreachable-code": "func F(k int) { @@\ncleanup(k) }",
    },
    "c": {
        "use-after-free": "void f(int k) { char *p = malloc(4); if (k) { @@ } else { free(p); }\n"
        "p[0] = 1; }",
        "unreachable-code": "void f(int k) { @@\ncleanup(k); }",
    },
    "rs": {"unreachable-code": "fn die() -> ! { panic!() }\nfn f(k: i32) { @@\ncleanup(k); }"},
    "cs": {
        "unreachable-code": "class A { [DoesNotReturn] private static void Die() { Stop(); }\n"
        "void F(int k) { @@\nCleanup(k); } }"
    },
    "sh": {"unreachable-code": 'quit() { exit 1; }\n@@\ncleanup "$1"'},
}

PROVEN = {
    "py": [
        "return 0",
        "sys.exit(1)",
        "with lock:\n    raise ValueError",
        "try:\n    raise ValueError\nfinally:\n    cleanup()",
        "while True:\n    cleanup()",
        "assert False",
        "match k:\n    case 1:\n        return 0\n    case _:\n        raise ValueError",
        "die('no')",
        "give_up()",
        "declared()",
    ],
    "js": [
        "return 0;",
        "process.exit(1);",
        "try { throw new Error(); } finally { cleanup(); }",
        "for (;;) { cleanup(); }",
        "do { return 0; } while (k);",
        "switch (k) { case 1: case 2: return 0; default: throw new Error(); }",
        "die('no');",
    ],
    "java": [
        "System.exit(1);",
        "synchronized (this) { throw new Error(); }",
        "try { return; } finally { cleanup(); }",
        "die();",
    ],
    "go": ["os.Exit(1)", "for { cleanup(k) }", "switch k { case 1: return; default: die() }"],
    "c": ["exit(1);", "while (1) { cleanup(k); }", "die();"],
    "rs": ["std::process::exit(1);", "loop { cleanup(k); }", "die();"],
    "cs": ["Environment.Exit(1);", "Die();"],
    "sh": ["exit 1"],
}
PRESUMED = {
    "py": ["with manager():\n    raise ValueError"],
    "java": ["refuse();", "assert false;"],
    "c": ["assert(0);", "abort();"],
    "sh": ["quit", "quit &"],
}
FALLS_THROUGH = {
    "py": [
        "stop()",
        "with contextlib.suppress(ValueError):\n    raise ValueError",
        "try:\n    sys.exit(1)\nexcept SystemExit:\n    cleanup()",
        "while True:\n    if stop():\n        break",
        "match k:\n    case 1:\n        return 0",
        "unwritten()",
        "nothing()",
        "wrapped()",
        "later()",
    ],
    "js": [
        "stop();",
        "switch (k) { case 1: break; default: return 0; }",
        "out: { if (k) break out; return 0; }",
        "do { if (k) continue; return 0; } while (stop());",
    ],
    "go": ["recovers()", "switch k { case 1: if stop() { break }; return; default: return }"],
    "c": ["stop();", "if (stop()) goto in; return; while (stop()) { in: cleanup(k); }"],
    "sh": ["( exit 1 )", "quit | cat"],
}


def reported(language, way):
    programs = [
        {f"a.{language}": PRELUDES[language] + user.replace("@@", indent(way, " " * 8)) + "\n"}
        for user in USERS[language].values()
    ]
    first = PRELUDES[language].count("\n")
    return {
        rule
        for rule, card in zip(USERS[language], cards(programs), strict=True)
        for charge in card.charges
        if charge.rule.name == rule and charge.finding.line > first
        if charge.finding.engine in ("rules", "data flow")
    }


def rows(table):
    return [(language, way) for language, ways in table.items() for way in ways]


@pytest.mark.parametrize(("language", "way"), rows(PROVEN))
def test_all_know_that_the_block_is_left(language, way):
    assert reported(language, way) == {"unreachable-code", "use-after-free"} & {*USERS[language]}


@pytest.mark.parametrize(("language", "way"), rows(PRESUMED))
def test_a_likely_exit_is_a_guard_and_makes_nothing_dead(language, way):
    assert reported(language, way) == {"use-after-free"} & {*USERS[language]}


@pytest.mark.parametrize(("language", "way"), rows(FALLS_THROUGH))
def test_all_know_that_the_block_falls_through(language, way):
    assert reported(language, way) == {*USERS[language]} - {"unreachable-code", "use-after-free"}


@pytest.mark.parametrize(("end", "is_found"), [("", True), ("break;", False)])
def test_data_runs_on_into_the_next_case(end, is_found):
    handler = (
        "app.get('/', (req, res) => { let name = 'a'; switch (req.method) {\n"
        f"case 'PUT': name = req.query.n; {end} default: exec('ls ' + name); }} }});"
    )
    [card] = cards([{"a.js": JAVASCRIPT + handler}])
    assert any(each.rule.name == "command-injection" for each in card.charges) == is_found


C_USER = """
void f(int k) { char *p = (char *) malloc(4); if (k) { quit(); } else { free(p); }
p[0] = 1; }
void g(int k) { quit();
cleanup(k); }"""
DECLARED = [
    ("ts", "function quit(): never { stop(); }\nexport function f() { quit();\ncleanup(); }"),
    ("ts", "const quit = (): never => stop();\nexport function f() { quit();\ncleanup(); }"),
    (
        "ts",
        "async function quit(): Promise<never> { stop(); }\n"
        "export async function f() { await quit();\ncleanup(); }",
    ),
    ("rs", "fn quit() -> ! { stop() }\nfn f() { quit();\ncleanup(); }"),
    ("c", "_Noreturn void quit(void) { stop(); }" + C_USER),
    ("c", "static __attribute__((noreturn)) void quit(void) { stop(); }" + C_USER),
    ("c", "void quit(void) __attribute__((__noreturn__));\nvoid quit(void) { stop(); }" + C_USER),
    ("cpp", "[[noreturn]] void quit() { stop(); }" + C_USER),
]


def charged(language, text):
    [card] = cards([{f"a.{language}": text + "\n"}])
    return {charge.rule.name for charge in card.charges} & {"unreachable-code", "use-after-free"}


@pytest.mark.parametrize(("language", "text"), DECLARED)
def test_a_function_that_is_declared_never_to_return_leaves(language, text):
    assert "unreachable-code" in charged(language, text)


@pytest.mark.parametrize(
    ("prototypes", "leaves"),
    [
        ("[[noreturn]] void quit();", True),
        ("void quit() __attribute__((cold, noreturn));", True),
        ("void quit();", False),
        ("[[noreturn]] void quit(int code);\nvoid quit();", False),
    ],
)
def test_a_prototype_that_never_returns_is_a_guard(prototypes, leaves):
    # Only where `quit` leaves is the pointer freed on every path to its use.
    assert charged("cpp", prototypes + C_USER) == ({"use-after-free"} if leaves else set())
