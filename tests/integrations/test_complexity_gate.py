"""What the complexity gate refuses: code that is hard to read, and changes that make it so."""

import json

import pytest


def each(count, line):
    return "".join(line.replace("@", str(n)) + "\n" for n in range(count))


def branching(count, name="fee"):
    return f"def {name}(a):\n" + each(count, "    if a.k@:\n        a.add@(1)")


def script(body):
    return f"export function view(a) {{\n{body}}}\n"


FLAT = {
    "chains.js": script(each(20, "a.put@(a.b@?.c?.d ?? 0);")),
    "defaults.ts": f"export function view({{{each(20, 'k@ = 1,')}}}) {{ return k0; }}",
    "fallbacks.js": script(each(20, "a.v@ = a.k@ || 'none';")),
    "settings.js": script(f"return {{{each(20, 'k@: a.on@ ? 1 : 2,')}}};"),
    "markup.jsx": script(f"return <p>{each(20, '{a.k@ && <b id={a.j@ ? 1 : 2} />}')}</p>;"),
    "arms.js": script(f"switch (a.kind) {{{each(20, 'case @: a.do@(); break;')}}}"),
    "keywords.py": f"def make(a):\n    return a.make({each(20, 'k@=1 if a.k@ else 2,')})\n",
    "A.java": "class A { void f(int a) { switch (a) {" + each(20, "case @: g(@); break;") + "}}}",
    "arms.go": "package a\nfunc F(a int) {\nswitch a {\n" + each(20, "case @: g(@)") + "}\n}\n",
    "errors.go": "package a\nfunc F() error {\n"
    + each(20, "if err := g@(); err != nil {\nreturn wrap(err)\n}\nv@, err := h()")
    + each(20, "if err != nil {\nlog(v@, err)\nreturn nil\n}")
    + "return nil\n}\n",
    "tries.rs": f"fn f(a: A) -> R {{\n{each(20, 'a.do@()?;')}Ok(())\n}}\n",
    "routes.js": "const router = require('express').Router();\n"
    + each(60, "router.get('/@', x => x);"),
}
TANGLED = {
    "nested.js": script(each(6, "for (const b of a.k@) { if (b.x) { if (b.y) a.do@(); } }")),
    "disguised.js": script(each(20, "a.k@ && a.do@();")),
    "assigned.py": "def fee(a):\n" + each(20, "    _ = a.k@ and a.do@()"),
    "ternaries.js": script(f"return {{{each(9, 'k@: a.x@ ? (a.y ? (a.z ? 1 : 2) : 3) : 4,')}}};"),
    "chain.py": "def fee(a):\n    return " + each(20, "@ if a.k@ else \\") + "0\n",
    "arms.js": script(f"switch (a.kind) {{{each(9, 'case @: if (a.k) a.do@(); break;')}}}"),
    "ifs.rb": "def fee(a)\n" + each(20, "if a.k@\na.add(@)\nend") + "end\n",
}


def gate(run, *options):
    return run("check", "--fail-on", "never", "--fail-on-complexity", *options)


@pytest.mark.parametrize("name", FLAT)
def test_flat_code_is_neither_refused_nor_charged(run, write, name):
    write({name: FLAT[name]})
    outcome = gate(run, "--all")
    assert outcome.code == 0
    assert "complex-function" not in outcome.out


@pytest.mark.parametrize("name", TANGLED)
def test_tangled_code_is_refused(run, write, name):
    write({name: TANGLED[name]})
    assert "Gate failed: 1 function over complexity_max" in gate(run).out


def test_a_lower_limit_holds_for_a_function_that_costs_nothing(run, write):
    write({"a.py": branching(4), "aigi-scorer.toml": "complexity_max = 4"})
    assert gate(run).code == 1
    write({"aigi-scorer.toml": 'complexity_max = 4\n[rules]\ncomplex-function = "off"'})
    assert gate(run).code == 0


@pytest.mark.parametrize("against", ["commit", "baseline"])
@pytest.mark.parametrize(
    ("before", "after", "code"),
    [(14, 16, 0), (20, 23, 0), (12, 22, 1), (18, 28, 1), (29, 31, 1), (70, 82, 0), (70, 90, 1)],
)
def test_only_a_marked_change_is_refused(run, commit, write, against, before, after, code):
    commit({"a.py": branching(before)})
    run("check", "--update-baseline", "--baseline", "old.json")
    write({"a.py": branching(after)})
    outcome = gate(
        run, *(("--since", "HEAD") if against == "commit" else ("--baseline", "old.json"))
    )
    assert outcome.code == code
    assert (f"its flow complexity was {before}" in outcome.out) == bool(code)


def nested(count):
    body = "    for b in a.k@:\n        for c in b:\n            if c.x:\n                if c.y:"
    return "def fee(a):\n" + each(count, body + "\n                    a.add@(c)")


@pytest.mark.parametrize(
    ("before", "after", "code"),
    [
        ("", branching(70), 0),
        ("", nested(3), 0),
        (nested(8), nested(9), 0),
        ("", nested(5), 1),
        (nested(3), nested(5), 1),
    ],
    ids=["flat", "deep and short", "an old tangle", "a new tangle", "made a tangle"],
)
def test_the_hook_refuses_only_a_tangle(run, commit, write, git, before, after, code):
    commit({"a.py": before})
    write({"a.py": after})
    git("add", "--all")
    assert run("hook").code == code


def test_the_hook_lets_a_copied_library_be_tangled(run, commit, write, git):
    commit({"main.py": "from vendor import tariffs\nprint(tariffs.fee(input()))\n"})
    write({"vendor/tariffs.py": nested(5), ".gitattributes": "vendor/** linguist-vendored\n"})
    git("add", "--all")
    assert run("hook").code == 0


@pytest.mark.parametrize(
    ("settings", "options"), [("complexity_max = 15", ()), ("", ("--fail-on-complexity",))]
)
def test_the_hook_holds_to_a_limit_that_is_asked_for(run, commit, write, git, settings, options):
    commit({"aigi-scorer.toml": settings})
    write({"a.py": branching(16)})
    git("add", "--all")
    assert "Gate failed: 1 function over complexity_max" in run("hook", *options).out


def test_a_function_that_had_no_finding_has_an_earlier_value_too(run, commit, write):
    commit({"a.py": branching(3)})
    write({"a.py": branching(16)})
    assert "its flow complexity was 3" in gate(run, "--since", "HEAD").out


def test_a_tangle_may_be_moved_into_a_helper_and_not_copied(run, commit, write):
    commit({"a.py": branching(20)})
    write(
        {"a.py": "def fee(a):\n    if a:\n        part(a)\n    a.end()\n" + branching(19, "part")}
    )
    assert gate(run, "--since", "HEAD").code == 0
    write({"a.py": branching(20) + branching(19, "part")})
    assert gate(run, "--since", "HEAD").code == 1


def test_a_baseline_with_only_cyclomatic_counts_still_holds(run, write):
    path = write({"a.py": branching(20)}) / "old.json"
    run("check", "--update-baseline", "--baseline", path)
    stored = json.loads(path.read_text())
    for row in stored["findings"]:
        row.pop("flow", None)
    path.write_text(json.dumps(stored))
    write({"a.py": branching(22)})
    assert gate(run, "--baseline", path).code == 0
    write({"a.py": branching(32)})
    assert "its cyclomatic complexity was 21" in gate(run, "--baseline", path).out
