"""The typescript extra. Starting the compiler takes a second, so each project holds many cases."""

import json
import sys
from collections import Counter

import pytest
from msgspec.structs import replace

from aigi_analyzers.engines import typescript
from aigi_analyzers.engines.typescript import files
from aigi_analyzers.languages import javascript
from aigi_analyzers.languages.parsed import ParseFault
from samples import FIXTURES, gated, token
from wants import facts, read

SHELF = "export class Shelf {\n  count() {\n    return Date.now();\n  }\n}\n"
USE = 'import { Shelf } from "./shelf";\nexport const size = (s: Shelf) => s.count().toFixed();\n'
PROJECT = {"tsconfig.json": "{}", "shelf.ts": SHELF, "use.ts": USE}
WORDY = SHELF.replace("Date.now()", "Date()")


@pytest.fixture(autouse=True)
def _extra(monkeypatch):
    monkeypatch.delenv("AIGI_SCORER_DENO")


@pytest.fixture
def runs(monkeypatch):
    """The report of each run of the compiler."""
    reports = []

    def check(*arguments):
        reports.append(typescript.check(*arguments))
        return reports[-1]

    monkeypatch.setattr("aigi_scorer.cache.typescript.check", check)
    return reports


def remarks(report):
    found = (each for each in report["findings"] if "typescript" in each["engines"])
    return [(each["path"], each["line"], each["rule"]) for each in found]


def unchecked(report):
    rows = (each for each in report["evidence"] if each["name"].startswith("TypeScript"))
    return [each["detail"] for each in rows if not each["consulted"]]


def installed(case):
    return {name.replace("installed/", "node_modules/"): text for name, text in case.files.items()}


@pytest.mark.parametrize("name", ["own_types", "packages", "absent_packages", "monorepo"])
def test_a_project_gives_what_its_comments_want(run, write, name):
    case = read(FIXTURES / "typescript" / name)
    write(installed(case))
    report = gated(run, ".", "--all")
    known = Counter(fact for _, fact in facts(report))
    assert not list(case.wants - known)
    wanted = {(path, line, claim.split()[0]) for path, line, claim in case.wants}
    assert not sorted(set(remarks(report)) - wanted)


def test_without_packages_only_the_projects_own_types_count(run, write):
    case = read(FIXTURES / "typescript" / "packages")
    own = read(FIXTURES / "typescript" / "own_types")
    sources = {name: text for name, text in case.files.items() if "installed/" not in name}
    write(own.files | sources | {"tsconfig.json": own.files["tsconfig.json"]})
    report = gated(run, ".", "--all")
    assert unchecked(report) == ["the packages are not installed (10 of 10 files)"]
    assert [each for each in remarks(report) if each[0] in case.files] == []
    grave = Counter({want: 1 for want in own.wants if "fails" in want[2]})
    assert not list(grave - Counter(fact for _, fact in facts(report)))


def test_the_compiler_settles_syntax_that_our_grammar_refuses(run, write, monkeypatch):
    conditional = "export type T<A> = A extends [infer B extends string ? 1 : 2] ? 1 : 0;\n"
    write({"a.ts": f"export const next = (a: number) => a + 1;\n{conditional}"})
    with monkeypatch.context() as patch:
        patch.setenv("AIGI_SCORER_DENO", "")
        assert "unverified-syntax" in run("check", "--all").out
    report = gated(run, ".", "--all")
    assert [each["rule"] for each in report["findings"] if "syntax" in each["rule"]] == []
    assert report["sources"][0]["syntax_valid"] is True


def test_the_compiler_overrules_a_refusal_that_seemed_sure(run, write, monkeypatch):
    def refusing(_, source):
        return ParseFault(1, "unmatched `}`", certain=True) if "= 1" in source.text else None

    front_end = replace(javascript._FRONT_END, fault_in=refusing)
    monkeypatch.setattr(javascript, "parse", front_end.parse)
    write({"a.ts": "export const a = 1;\n", "b.ts": 'import { a } from "./a";\nconsole.log(a);\n'})
    report = gated(run, ".", "--all")
    found = [each["rule"] for each in report["findings"] if each["dimension"] == "correctness"]
    assert found == ["unverified-syntax"]


def test_no_message_holds_a_literal_or_a_path(run, write, tmp_path):
    secret, long = "correct horse 42", token() * 12
    lines = [
        'import * as all from "./shelf";',
        f'export const a: "x" = "{secret}";',
        f'export const b: {{ c: 1 }} = {{ c: 1, "{secret}": 2 }};',
        f'export const d = b["{secret}"];',
        f'export const e: {{ f: "{long}" }} = {{ g: "{secret}" }} as const;',
        "export const pin: 1 = 8675309;",
        "export const h: number = all;",
    ]
    write(PROJECT | {"tsconfig.json": '{"compilerOptions": {"strict": true}}'})
    write({"a.ts": "\n".join(lines)})
    report = gated(run, ".", "--all")
    found = [each for each in report["findings"] if "typescript" in each["engines"]]
    assert sum(len(each["places"]) for each in found) == 6
    for hidden in ("horse", long[:12], "8675309", tmp_path.name):
        assert hidden not in json.dumps(found)


def test_nothing_of_the_project_is_run_and_nothing_is_written(run, write, tmp_path):
    marks = f'require("fs").writeFileSync({json.dumps(str(tmp_path / "ran"))}, "");'
    options = {"plugins": [{"name": "typescript"}], "incremental": True, "outDir": "out"}
    settings = {"compilerOptions": options | {"noCheck": True, "generateTrace": "trace"}}
    write(PROJECT | {"shelf.ts": WORDY, "tsconfig.json": json.dumps(settings), "deno.json": "{"})
    write({"node_modules/typescript/index.js": marks})
    before = sorted(tmp_path.rglob("*"))
    assert remarks(gated(run, ".")) == [("use.ts", 2, "unknown-attribute")]
    assert sorted(tmp_path.rglob("*")) == before


def test_without_the_extra_the_verdict_says_so(run, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "deno", None)
    write(PROJECT)
    assert "TypeScript types not checked: install the typescript extra" in run("check").out


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")
@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (None, "Deno could not be run: No such file or directory"),
        ("exit 3", "the compiler stopped before it had finished"),
        ("read line; echo nonsense", "the compiler stopped before it had finished"),
        ("read line; read more", "the compiler stopped before it had finished"),
        (
            """read line; echo '{"type": "Report", "release": null, "programs": []}'""",
            "this Deno is not the release that the typescript extra installs",
        ),
    ],
)
def test_a_broken_checker_is_a_row_of_evidence(
    run, write, monkeypatch, tmp_path_factory, script, reason
):
    deno = tmp_path_factory.mktemp("bin") / "deno"
    if script:
        deno.write_text(f"#!/bin/sh\n{script}\n")
        deno.chmod(0o755)
    monkeypatch.setenv("AIGI_SCORER_DENO", str(deno))
    monkeypatch.setattr(typescript, "_PATIENCE_SECONDS", 0)
    write(PROJECT)
    report = gated(run, ".")
    assert (report["status"], unchecked(report)) == ("scored", [reason])


def test_a_limit_is_a_row_of_evidence_and_is_not_remembered(run, write, monkeypatch):
    write(PROJECT)
    with monkeypatch.context() as patch:
        patch.setattr(files, "MOST_BYTES", 0)
        assert unchecked(gated(run, ".")) == ["there are over 0 MB of code and types"]
    assert unchecked(gated(run, ".")) == []


def test_broken_settings_give_no_false_finding(run, write):
    ambient = "export const ready = () => Shelf.ready ?? useRoute().path.length;\n"
    write(PROJECT | {"tsconfig.json": '{"extends": "./.made/tsconfig.json"}', "a.ts": ambient})
    report = gated(run, ".", "--all")
    assert unchecked(report) == ["tsconfig.json or what it extends cannot be read (3 of 3 files)"]
    assert remarks(report) == []


def test_what_may_follow_from_missing_generated_code_is_free(run, write):
    lines = [
        'import type { Row } from "client";',
        "interface User extends Pick<Row, keyof {}> { role: string }",
        "export const mail = (user: User) => user.mail;",
    ]
    write(PROJECT | {"shelf.ts": WORDY, "a.ts": "\n".join(lines)})
    write({"package.json": '{"dependencies": {"client": "1"}}'})
    write({"node_modules/client/index.d.ts": 'export * from ".made/client";'})
    report = gated(run, ".", "--all")
    assert unchecked(report) == ["generated code is missing (3 of 3 files)"]
    found = (each for each in report["findings"] if "typescript" in each["engines"])
    assert {(each["path"], each["charged"]) for each in found} == {
        ("a.ts", False),
        ("use.ts", True),
    }


def test_the_cache_follows_all_that_was_read(run, write, git, runs, monkeypatch):
    use = 'import { size } from "kit";\nexport const text = size.toFixed() + MADE.toFixed();\n'
    kit, made = "node_modules/kit/index.d.ts", "made.d.ts"
    write(PROJECT | {"a.ts": use, ".gitignore": f"node_modules\n{made}\n"})
    write({kit: "export const size: number;", made: "declare const MADE: number;"})
    assert remarks(gated(run, ".")) == []
    with monkeypatch.context() as patch:
        patch.setattr("aigi_scorer.cli._checking.checked", None)
        assert remarks(gated(run, ".")) == []
    write({"tools/new.py": "print(1)\n", "data.json": "{}"})
    assert (remarks(gated(run, ".")), len(runs)) == ([], 1)
    write({kit: "export const size: string;"})
    assert remarks(gated(run, ".")) == [("a.ts", 2, "unknown-attribute")]
    write({kit: "export const size: number;", made: "declare const MADE: string;"})
    assert remarks(gated(run, ".")) == [("a.ts", 2, "unknown-attribute")]


def test_a_change_is_blamed_for_what_it_breaks_elsewhere(run, write, commit):
    commit(PROJECT | {"old.ts": "export const old: number = true;\n"})
    assert remarks(gated(run, ".")) == [("old.ts", 1, "type-error")]
    write({"shelf.ts": WORDY})
    assert remarks(gated(run, ".", "--since", "HEAD")) == [("use.ts", 2, "unknown-attribute")]


def test_a_workspace_package_is_the_projects_own(run, write, tmp_path):
    manifest = {"package.json": '{"dependencies": {"shelf": "*"}}', "tsconfig.json": "{}"}
    package = {"libs/shelf/package.json": '{"types": "main.ts"}', "libs/shelf/main.ts": SHELF}
    use = USE.replace("./shelf", "shelf").replace("count", "total")
    write(manifest | package | {"use.ts": "\ufeff" + use.replace("\n", "\r\n")})
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules" / "shelf").symlink_to(tmp_path / "libs" / "shelf")
    (found,) = (each for each in gated(run, ".")["findings"] if each["will_fail"])
    assert (found["path"], found["line"], found["rule"]) == ("use.ts", 2, "unknown-attribute")


def test_a_layer_is_checked_within_its_project(layer, write):
    write(PROJECT | {"shelf.ts": WORDY})
    scores = layer(reflection="See [the caller](use.ts).")
    assert remarks(scores) == [("use.ts", 2, "unknown-attribute")]


def test_an_answers_whole_files_are_checked_in_their_project(run, write):
    def block(name, code):
        return f"**{name}**\n```ts\n{code}```\n\n"

    cart = block("cart.ts", USE.replace("toFixed", "toFixxed"))
    write(PROJECT | {"answer.md": cart})
    assert remarks(gated(run, "answer.md")) == [("answer.md", 4, "unknown-attribute")]
    added = block("shelf.ts", "export function empty() {\n  return new Shelf();\n}\n")
    user = block("cart.ts", 'import { empty } from "./shelf";\nexport const shelf = empty();\n')
    write({"answer.md": added + user})
    assert not [each for each in gated(run, "answer.md")["findings"] if each["will_fail"]]


def test_a_misspelt_prop_is_found_without_reacts_types(run, write):
    parts = """\
import React from "react";
interface Props extends React.HTMLAttributes<HTMLElement> { heading: string; item?: string }
type Mixed = React.ComponentProps<"a"> & { heading: string };
export function Plain(props: { heading: string }) { return <b>{props.heading}</b>; }
export const Typed: React.FC<Props> = (props) => <b>{props.heading}</b>;
export const Held = React.forwardRef<HTMLElement, Props>((props) => <b>{props.heading}</b>);
export const Joined = React.memo((props: Mixed) => <b>{props.heading}</b>);
"""
    uses = [
        'import { Held, Joined, Plain, Typed } from "./parts";',
        'export const a = <Plain key="a" headding="a" />;',
        'export const b = <Typed haeding="a" />;',
        'export const c = <Held heding="a" />;',
        'export const d = <Joined headinng="a" />;',
        'export const e = <Typed heading="a" items="b" className="c" key="d" />;',
    ]
    write(
        {
            "package.json": '{"dependencies": {"react": "19"}}',
            "tsconfig.json": '{"compilerOptions": {"jsx": "preserve"}}',
            "parts.tsx": parts,
            "uses.tsx": "\n".join(uses),
        }
    )
    found = sorted(remarks(gated(run, ".", "--all")))
    assert found == [("uses.tsx", line, "unknown-attribute") for line in (2, 3, 4, 5)]
