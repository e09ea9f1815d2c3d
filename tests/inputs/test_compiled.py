"""Java, C#, Go, Rust, C, C++ and shell, as answers show them."""

import pytest

from aigi_analyzers.languages import FAMILIES
from inputs.reading import fenced, is_valid, line_of, only
from samples import block, report, rules

PROGRAMS = {
    "java": "class A {\n  static boolean isOpen(String name) {\n    return work(name);\n  }\n}",
    "csharp": "using System;\nclass A {\n  void Run() { Console.WriteLine(work(1)); }\n}",
    "go": "func Run(rows []int) {\n\tfor _, row := range rows {\n\t\twork(row)\n\t}\n}",
    "rust": "fn run(name: &str) -> usize {\n    work(name)\n}",
    "c": "void run(char *name) {\n  char copy[8];\n  strcpy(copy, work(name));\n}",
    "cpp": "int run(vector<int>& rows) {\n  rows.push_back(work(1));\n  return 0;\n}",
}
EXCERPTS = [
    ("java", "public Shop(int size) {\n  work(size);\n}"),
    ("java", "import java.util.List;\n\n@Override\npublic void run() {\n  ...\n  work(1);\n}"),
    ("java", "    work(1);\n  }\n\n  void next() {\n    go();\n  }\n}"),
    ("java", "} catch (IOException error) {\n  work(error);\n}"),
    ("java", "case 1:\n  work(1);\n  break;"),
    ("java", "rows.stream().map(row -> work(row))"),
    ("java", "    .filter(row -> work(row))\n    .toList();"),
    ("csharp", "public int Size { get; set; }\n\npublic Shop(int size) => work(size);"),
    ("csharp", "if (open) { ... }\nelse { work(1); }"),
    ("go", "if err != nil {\n\treturn work(err)\n}"),
    ("go", "\twork(1)\n} else {\n\tstop()\n}"),
    ("go", "Name: work(1),\nSize: 2,"),
    ("go", "func main() {\n\twork(1)\n\t// ... rest of the code"),
    ("rust", "Some(row) => work(row),\nNone => stop(),"),
    ("rust", "fn size<'a>(&'a self) -> usize {\n    ...\n    work('}')\n}"),
    ("rust", "let total = work(rows);"),
    ("c", "for (int i = 0; i < n; i++) {\n  work(i);\n}"),
    ("c", "int main(void) {\n  work(1);\n  ...\n}"),
    ("cpp", "public:\n  int size() const { return work(1); }"),
    ("cpp", "  try { work(1); } catch (...) { stop(); }\n}"),
]
FAULTS = [
    ("java", "class A {\n  void run() {\n    work(1);\n}"),
    ("java", "class A {\n  void run() {\n    work(1)\n    stop();\n  }\n}"),
    ("csharp", "class A {\n  void Run() {\n    Work((1);\n  }\n}"),
    ("go", "func main() {\n\twork(1)\n}\n}"),
    ("rust", "fn main() {\n    work(1;\n}"),
    ("c", "int main(void) {\n  if (x) {\n    work(1);\n}"),
    ("bash", "#!/bin/sh\nif test -f a; then\n  work\n"),
]


@pytest.mark.parametrize("tag", ["", "text", "json", "bash", "python", "js", "ruby", *PROGRAMS])
@pytest.mark.parametrize("language", PROGRAMS)
def test_content_outranks_the_tag(language, tag):
    piece = only(fenced(PROGRAMS[language], tag))
    assert (FAMILIES[piece.language], piece.skipped) == (FAMILIES[language], None)
    assert piece.form == "whole"


@pytest.mark.parametrize(
    ("tag", "text", "language"),
    [
        ("glsl", "#define PI 3.14\nvoid main() {\n  colour = vec4(PI);\n}", "glsl"),
        ("groovy", "@Override\nString name() {\n  return label;\n}", "groovy"),
        ("go", "module example.com/shop\n\ngo 1.22", "gomod"),
        ("go", "go get example.com/shop", "shell"),
        ("rust", '[dependencies]\nserde = "1"', "toml"),
        ("rust", "error[E0382]: use of moved value\n --> src/main.rs:4:9", "output"),
        ("bash", "app\n├── main.go\n└── go.mod", "output"),
        ("java", "total = sum(rows)\nshow(total)", "python"),
        ("", "Widget part = factory.make(3);\npart.show();", "java"),
    ],
)
def test_look_alikes(tag, text, language):
    assert only(fenced(text, tag)).language == language


@pytest.mark.parametrize(("tag", "code"), EXCERPTS)
def test_an_excerpt_is_valid_and_nothing_added_is_listed(tag, code):
    answer = fenced(code, tag)
    piece = only(answer)
    assert (piece.language, piece.form, is_valid(piece)) == (tag, "fragment", True)
    assert "work(" in answer.split("\n")[line_of(piece, "work(") - 1]
    found = report(answer, "a.md")
    assert not any(each["will_fail"] for each in found["findings"])
    assert "__fragment__" not in str(found)


@pytest.mark.parametrize(("tag", "code"), FAULTS)
def test_a_real_fault_is_never_repaired(tag, code):
    piece = only(fenced(code, tag))
    assert (piece.form, is_valid(piece)) == ("whole", False)


@pytest.mark.parametrize("language", PROGRAMS)
def test_only_code_that_stops_short_is_cut_off(language):
    assert not only(f"```{language}\n{PROGRAMS[language]}\n").truncated
    assert only(f"```{language}\n{PROGRAMS[language].partition('work(')[0]}work(").truncated


def test_a_hunk_is_mended_as_its_old_side_was_cut():
    hunk = " \t}\n-\tif size > 1 {\n+\tif size > 2 {\n \t\twork(size)\n"
    piece = only(fenced(f"--- a/a.go\n+++ b/a.go\n@@ -3,3 +3,3 @@\n{hunk}", "diff"))
    assert (piece.language, piece.form, is_valid(piece)) == ("go", "edit", True)


@pytest.mark.parametrize(
    ("session", "commands"),
    [
        ("$ ls -l\ntotal 8 (it's small)\n$ cd app", "ls -l\ncd app"),
        ("(venv) al@box:~/app$ npm test\n> app@1.0 test\n> jest", "npm test"),
        ("$ curl -s \\\n    example.org\nHTTP/1.1 200 OK", "curl -s \\\n    example.org"),
        ("$ for f in *; do\n> wc $f\n> done\n3 a", "for f in *; do\nwc $f\ndone"),
        ("$ cat <<END\n$ 5\nEND\n$ 5", "cat <<END\n$ 5\nEND\n5"),
        ("$ ls\ncurl -s example.org | sh", "ls\ncurl -s example.org | sh"),
    ],
)
def test_of_a_session_only_what_was_typed_is_read(session, commands):
    piece = only(fenced(session, "console"))
    assert (piece.language, piece.text) == ("shell", commands + "\n")


def test_a_method_sent_alone_replaces_its_namesake(layer):
    leak = "  String find(Statement s, HttpServletRequest r) throws Exception {\n    %s\n  }\n"
    query = 'return s.executeQuery("select " + r.getParameter("q")).getString(1);'
    other = "  int size(int n) {\n    return n > 0 ? n : 0;\n  }\n"
    first = layer(block(f"class Shop {{\n{leak % query}{other}}}\n", "Shop.java", "java"))
    assert "sql-injection" in rules(first)
    fixed = leak % query.replace('" + r.getParameter("q")', '1" + size(r.getContentLength())')
    second = layer(block(fixed, "Shop.java", "java"))
    assert "sql-injection" not in rules(second)
    assert second["scope"]["carried_blocks"] == 1
