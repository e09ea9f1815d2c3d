"""Text that its own tool accepts is not called broken, and its broken twin is."""

import json

import pytest

from samples import report

SYNTAX = ("syntax-error", "unverified-syntax", "invalid-configuration", "missing-reference")


def found(files):
    findings = report({"half.py": "def half(n):\n    return n / 2\n", **files})["findings"]
    return [each["rule"] for each in findings if each["charged"]]


def broken(rules):
    return [each for each in rules if each in SYNTAX]


def page(script):
    return {"page.html": f"<html><body>\n<script>\n{script}\n</script>\n</body></html>\n"}


def notebook(source):
    return {"a.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": source}]})}


@pytest.mark.parametrize(
    "script",
    [
        "var a = {{ {\n'id': user.id, 'b': {'c': 1}\n} | tojson }};",
        "var a = {{ 'true' if on else 'false' }};",
        "var a = {% if on %}1{% else %}2{% endif %}; {# why #}",
        "{% if a %}\nif (x) {\n{% else %}\nif (y) {\n{% endif %}\nconsole.log(1); }",
        "var a = {{#if on}}1{{else}}2{{/if}}, b = {{{json rows}}};",
        "var a = [{{range .Rows}}{ x: {{.X}} },{{end}}];",
        "var a = [{[ .Json ]}], b = [[ .Count ]];",
        "<% rows.forEach(row => { %>\nconsole.log(<%- JSON.stringify(row) %>);\n<% }) %>",
        "var a = @Html.Raw(Json.Serialize(Model.Rows)), b = @Model.Count;",
        "var a = [[${rows}]], b = ${count};",
        "@if ($on)\nvar a = {!! json_encode($rows) !!};\n@endif",
        "<?php if ($on): ?>\nvar a = <?= $row->id ?>;\n<?php endif; ?>",
        "<#if on>var a = ${count};</#if>",
    ],
)
def test_a_templates_tags_in_a_script(script):
    assert broken(found(page(script))) == []


@pytest.mark.parametrize(
    ("script", "rule"),
    [("var a = {{ n }};\nif (a) {", "unverified-syntax"), ("show({{ a: 1 }});", "syntax-error")],
)
def test_a_script_that_no_rendering_mends(script, rule):
    assert broken(found(page(script))) == [rule]


def test_a_script_is_analysed_between_its_tags():
    script = "{{#if on}}\neval(location.hash);\n{{/if}}"
    assert "code-injection" in found(page(script))


COMPOSE = "services:\n  queue:\n    volumes: ['spool:/data']\n"
OVERRIDE = "services:\n  queue: {image: 'redis:7'}\nvolumes:\n  spool: {}\n"


@pytest.mark.parametrize(
    "files",
    [
        {"ocean.json": '// why\n{"a": 1,}\n'},
        {"events.json": '{"a": 1}\n{"a": 2}\n'},
        {".prettierrc": "semi: false\n"},
        {"tests/Test Data/cut.json": '{"a": "b'},
        {"chart/templates/pod.yaml": "{{- if .On }}\na: {{ .A | quote }}\n{{- end }}\n"},
        {"Dockerfile": "FROM a:1\nRUN cat << END-1 > /a\nsome words\nEND-1\n"},
        {"Dockerfile": "FROM a:1\nRUN echo $((1 << bits))\n"},
        {"Dockerfile": 'FROM a:1\nRUN [ "$A" != "b,c" ]\n'},
        {"Dockerfile.j2": "FROM {{ a }}\n{% if b %}\nCOPY --from=build /a /a\n{% endif %}\n"},
        {"compose.yaml": COMPOSE, "compose.override.yaml": OVERRIDE},
        {".devcontainer/compose.yaml": COMPOSE, "compose.yaml": OVERRIDE},
        {"full/compose.yaml": COMPOSE, "base/compose.yaml": OVERRIDE},
        {".gitlab-ci.yml": "include: a/*.yml\n", "a/.gitlab-ci.yml": "b: {extends: .base}\n"},
        {".gitlab-ci.yml": "mirror:\n  needs:\n    - pipeline: a/b\n"},
        notebook("pip install rich"),
        notebook("cd ../data"),
        notebook("\n%%cypher\nMATCH (n) RETURN n"),
    ],
)
def test_a_file_that_its_tool_takes(files):
    assert broken(found(files)) == []


@pytest.mark.parametrize(
    "files",
    [
        {"package.json": '// why\n{"a": 1}\n'},
        {"ocean.json": '{"a": 1,}\n'},
        {"ocean.json": '// why\n{"a" 1}\n'},
        {"Dockerfile": "FROM a:1\nRUN echo $((1 << bits))\nINSTALL b\n"},
        {"Dockerfile": "FROM a:1\nCMD [ 'node', 'a.js' ]\n"},
        {"compose.yaml": COMPOSE, "other/compose.override.yaml": OVERRIDE},
        {"full/compose.yaml": COMPOSE},
        {".gitlab-ci.yml": "fetch:\n  needs:\n    - {pipeline: $A, job: b}\n"},
        notebook("import os\npip install rich"),
        notebook("%%time\nfor row in"),
    ],
)
def test_a_file_that_its_tool_refuses(files):
    assert broken(found(files))


@pytest.mark.parametrize(
    ("text", "is_refused"),
    [
        ("function each(visit: row => any) { visit(1); }", False),
        ("async function start(): Promise<> { await go(); }", False),
        ("declare class Page { load: string => void; }", False),
        ("export const bound = (page) => ::page.load;", False),
        ("window.settings = { port: ${PORT} };", False),
        ("function each(visit: row => any) { visit(1);", True),
        ("export const url = (id) => /users/${id};", True),
        ("export const total = ;", True),
    ],
)
def test_a_script_in_a_dialect(text, is_refused):
    assert ("syntax-error" in found({"a.js": text})) == is_refused


def test_the_value_of_a_magic_is_unknown():
    assert "unknown-attribute" not in found(notebook("t = %timeit -o abs(2)\nprint(t.average)"))


def test_the_steps_of_a_parallel_group_are_checked():
    step = "- parallel:\n          - run: echo '${{ github.event.issue.title }}'"
    workflow = f"on: issues\njobs:\n  a:\n    runs-on: ubuntu-24.04\n    steps:\n      {step}\n"
    assert "workflow-injection" in found({".github/workflows/a.yml": workflow})


SOUND = "".join(f"export const size{n} = {n};\n" for n in range(40))


@pytest.mark.parametrize(
    ("line", "rules"),
    [
        ("export let a: A.B<C>.D;", []),
        ("export let a: A.B<C>.D = absent(1);", ["unverified-syntax"]),
        ("eval(location.hash); let a: A.B<C>.D;", ["code-injection"]),
    ],
)
def test_a_stumble_is_free_unless_it_withdraws_a_finding(line, rules):
    charged = found({"a.ts": f"{SOUND}{line}\nexport const last = 1;\n"})
    assert [each for each in charged if each not in ("untested-code", "complex-function")] == rules
