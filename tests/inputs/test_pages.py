"""Scripts in HTML, Vue and Svelte, as saved files and as blocks."""

import pytest

from samples import block, checked, report, rules

VUE = """\
<template>
  <button @click="toggle">{{ label }}</button>
</template>
<script setup lang="ts" generic="T extends Record<string, number>">
import { computed } from "vue";
const props = withDefaults(defineProps<{ title: string }>(), { title: "" });
defineOptions({ name: "Toggle" });
let open = false;
const label = computed(() => (open ? props.title : ""));
function toggle() {
  open = !open;
}
</script>
"""
SVELTE = """\
<script>
  export let format = (value) => {};
  export let count = 0;
  $: doubled = count * 2;
  function add() {
    count = count < 9 ? count + doubled : $store;
  }
</script>
<button on:click={add}>{format(doubled)}</button>
"""
HTML = """\
<canvas id="board"></canvas>
<!-- <script>eval(location.hash);</script> -->
<script>
function paint(colour) {
  return colour ? fill(board, colour) : null;
}
</script>
<script>
function fill(canvas, colour) {
  return canvas.getContext("2d").fill(colour);
}
</script>
"""
PAGES = {
    "Toggle.vue": VUE,
    "Nuxt.vue": "<script setup>\nconst count = ref(0);\nawait useFetch(count);\n</script>\n",
    "Count.svelte": SVELTE,
    "Rows.svelte": "<script>\nconst rows = [row];\n</script>\n{#snippet row()}{/snippet}\n",
    "board.html": HTML,
    "sketch.html": '<script src="p5.js"></script>\n<script>\ncreateCanvas(9, 9);\n</script>\n',
}
FAULTY = "<p>Hi</p>\n\n<script>\nfunction run() {\n  return eval(location.hash);\n}\n</script>\n"


@pytest.mark.parametrize("as_block", [False, True])
@pytest.mark.parametrize("name", PAGES)
def test_what_the_page_supplies_is_no_fault(name, as_block):
    tag = name.partition(".")[2]
    found = report(block(PAGES[name], name, tag), "a.md") if as_block else report(PAGES[name], name)
    page, *scripts = found["sources"]
    assert (found["status"], rules(found), page["language"]) == ("scored", [], tag)
    assert {(each["name"], each["syntax_valid"]) for each in scripts} == {(name, True)}


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("a.vue", VUE.replace("let open = false", "let open = ref(false)")),
        ("a.html", "<script>\ncreateCanvas(9, 9);\n</script>\n"),
    ],
)
def test_a_name_that_nothing_supplies_is_a_fault(name, page):
    assert rules(report(page, name)) == ["undefined-name"]


@pytest.mark.parametrize("name", ["a.html", "a.vue", "a.svelte"])
def test_a_fault_has_the_line_of_the_file(run, write, name):
    write({name: FAULTY.replace("\n", "\r\n")})
    (finding,) = (each for each in checked(run)["findings"] if each["dimension"] == "security")
    assert (finding["path"], finding["line"], finding["function"]) == (name, 5, "run")


BROKEN = "<script>\nlet a = * 1;\n</script>"
SHOWN = [
    ("a.vue", f"<template><template #a/><template #b></template>\n{BROKEN}</template>"),
    ("a.vue", '<template><p title="a <script>tag {">a</p><Script>b {</Script></template>'),
    ("a.vue", f"<docs>\n{BROKEN}\n</docs>"),
    ("a.vue", f"<!-- {'Usage. ' * 400}\n{BROKEN} -->"),
    ("a.vue", '<script src="./a.js" />\n<template><p>a {</p></template>'),
    ("a.svelte", f"{{@html `\n{BROKEN}`}}"),
    ("a.svelte", '<input placeholder="as in: <script>a {" /><Script>b {</Script>'),
    ("a.svelte", '<script on:load={() => {\n  ready(a > 1);\n}} src="/a.js"></script>'),
]  # fmt: skip


@pytest.mark.parametrize(("name", "markup"), SHOWN)
def test_only_a_script_that_runs_is_read(name, markup):
    found = report(f"{markup}\n{FAULTY.removeprefix('<p>Hi</p>')}", name)
    (finding,) = (each for each in found["findings"] if each["dimension"] != "coverage")
    assert (finding["dimension"], finding["line"]) == ("security", markup.count("\n") + 6)
    assert "syntax-error" in rules(report(f"{markup}\n{BROKEN}\n", name))


def test_a_template_that_never_ends_hides_no_script():
    assert "syntax-error" in rules(report(f"<template><p>a</p>\n{BROKEN}\n", "a.vue"))


def test_a_component_is_linked_to_what_it_imports():
    script = '<script>\nimport { run } from "./run.js";\nrun(location.hash);\n</script>\n'
    found = report({"ui/a.vue": script, "ui/run.js": "export const run = (code) => eval(code);\n"})
    (finding,) = (each for each in found["findings"] if each["dimension"] == "security")
    assert "ui/a.vue" in {step["path"] for step in finding["trace"]}


def test_the_markup_costs_no_confidence_and_a_fix_is_a_gain(layer):
    first = layer(files={"a.vue": FAULTY, "b.vue": VUE})
    assert (first["reason"], first["confidence"]["passed"]) == ("blocked", True)
    fixed = FAULTY.replace("eval(", "decodeURI(")
    assert layer(files={"a.vue": fixed})["comparison"]["gain"] > 0


def test_an_edit_of_a_page_is_applied_to_its_script(layer):
    layer(block(FAULTY, "a.html", "html"))
    change = "-  return eval(location.hash);\n+  return decodeURI(location.hash);\n"
    assert rules(layer(block(f"--- a/a.html\n+++ b/a.html\n@@ @@\n{change}", tag="diff"))) == []


@pytest.mark.parametrize("name", ["a.html", "views/a.vue", "a.svelte"])
@pytest.mark.parametrize("slip", ["if (a) {\n  run(a);", "run(a));", "run(a);\n}", "run([a);"])
def test_a_saved_script_is_no_excerpt(run, write, name, slip):
    script = f"const a = `Total: ${{Date.now()}}`;\nconst run = console.log;\n{slip}"
    write({name: f"<script>\n{script}\n</script>\n<style>\n@media print {{}}\n</style>\n"})
    assert [e["rule"] for e in checked(run)["findings"] if e["will_fail"]] == ["syntax-error"]


@pytest.mark.parametrize(
    ("name", "markup"),
    [
        ("a.html", '<p th:text="a"></p>'),
        ("a.html", "<p>${user.name}</p>"),
        ("a.html", "<p>{{ .Name }}</p>"),
        ("a.html", "{% block body %}"),
        ("a.html", "<#list rows as row>"),
        ("a.html", "#set($a = 1)"),
        ("a.html", "@model Shop.Order"),
        ("a.html", "<c:out></c:out>"),
        ("a.html", "{$title}"),
        ("a.html", "---\ntitle: a\n---"),
        ("templates/a.html", ""),
        ("a.tmpl.html", ""),
        ("a.vue", "<script>\n<% if (typed) { %>\n</script>"),
    ],
)
def test_a_script_that_is_rendered_first_is_unverified(name, markup):
    found = rules(report(f"{markup}\n{BROKEN}\n", name))
    assert "unverified-syntax" in found
    assert "syntax-error" not in found


@pytest.mark.parametrize(
    ("command", "wanted"),
    [
        ("python3 - <<'END'\nprint(1 +* $A)\nEND", ["syntax-error"]),
        ("python3 - <<END\nprint(1 +* 2)\nEND", ["syntax-error"]),
        ("python3 -c 'print(1 +* 2)'", ["syntax-error"]),
        ("python3 - <<END\nprint(1 $SIGN 2)\nEND", ["unverified-syntax"]),
        ("cat <<'END' | envsubst > a.py\nprint(1 $SIGN 2)\nEND", ["unverified-syntax"]),
        ("python3 -c 'print(1 +* '\"$A\"')'", ["unverified-syntax"]),
        ('python3 - <<END\nprint("\\"")\nEND', []),
    ],
)
def test_a_shell_may_rewrite_what_it_passes_on(command, wanted):
    found = rules(report(f"#!/bin/sh\n{command}\n", "a.sh"))
    assert [each for each in found if "syntax" in each] == wanted
