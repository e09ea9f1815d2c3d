"""A whole application's lines have mostly run, so a doubtful fault in them does not block."""

import json

import pytest

APPLICATION = "import sys\n" + "".join(
    f"def step_{n}(a):\n    if a > {n}:\n        a = a.part_{n}(a)\n    return a * {n}\n"
    f"print(step_{n}(sys.stdin))\n"
    for n in range(150)
)
PYPROJECT = {"pyproject.toml": "[project]\nname = 'a'\ndependencies = ['flask']\n"}
LOCK = json.dumps({"lockfileVersion": 3, "packages": {"node_modules/express": {}}})
USES = "import {{ a }} from '{}';\nconsole.log(a);\n".format


def package(**scripts):
    manifest = {"type": "module", "dependencies": {"express": "4"}, "scripts": scripts}
    return {"package.json": json.dumps(manifest)}


def blocking(run, write, files):
    write(files)
    return [e["rule"] for e in run("check", "--format", "json").json["findings"] if e["blocking"]]


DOUBTFUL = [
    ("elided-code", {"main.py": "def a(b):\n    b.open()\n    # ... rest of the code\na(input)\n"}),
    (
        "unknown-attribute",
        {"main.py": "import json\njson.parse('1')  # type: ignore[attr-defined]\n"},
    ),
    ("stub", {"main.py": "def refund(order):\n    pass  # TODO: call the bank\n"}),
    ("undeclared-dependency", {"main.py": "import slowlane\nslowlane.go()\n"}),
    ("undeclared-dependency", {**package(), "index.js": USES("slowlane")}),
    ("commonjs-in-es-module", {**package(), "index.js": "console.log(__dirname);\n"}),
    (
        "unresolved-import",
        {**package(words="paraglide-js compile"), "src/index.js": USES("./paraglide/words.js")},
    ),
    (
        "unresolved-import",
        {**package(api="orval -o src/api"), "src/index.js": USES("./api/pets.js")},
    ),
    (
        "unresolved-import",
        {**package(), "index.ts": "import type { A } from './a';\nexport let a: A;\n"},
    ),
    ("syntax-error", {"web/templates/page.js": "var id = (@ID@;\n"}),
    ("undeclared-dependency", {"main.py": "def a():\n    import b\n", "b.py": "import pandas\n"}),
    (
        "undeclared-dependency",
        {"requirements.txt": "tabular-tools\n", "main.py": "import seaborn\nseaborn.load('a')\n"},
    ),
]
SURE = [
    ("unguarded-delete", {"a.sh": "#!/bin/bash\nOUT=$(pwd)/out\nrm -rf $OUT\n"}),
    ("undeclared-dependency", {"main.py": "import pandas\npandas.read_csv('a')\n"}),
    (
        "undeclared-dependency",
        {**package(), "package-lock.json": LOCK, "index.js": USES("slowlane")},
    ),
    (
        "commonjs-in-es-module",
        {**package(start="node index.js"), "index.js": "console.log(__dirname);\n"},
    ),
    (
        "unresolved-import",
        {**package(lint="eslint lib"), "src/index.js": USES("./lib/a.js")},
    ),
    ("syntax-error", {"main.py": "PAGE = '{% if a %}'\nfor a in PAGE:\n"}),
    ("contradicted-annotation", {"main.py": "def a(b: Optional[int]):\n    print(b)\na(1)\n"}),
]


@pytest.mark.parametrize(("rule", "files"), DOUBTFUL)
def test_a_doubtful_fault_blocks_only_a_small_program(run, write, rule, files):
    assert rule in blocking(run, write, {**PYPROJECT, **files})
    assert not blocking(run, write, {"steps.py": APPLICATION})


@pytest.mark.parametrize(("rule", "files"), SURE)
def test_a_sure_fault_blocks_an_application(run, write, rule, files):
    assert blocking(run, write, {**PYPROJECT, "steps.py": APPLICATION, **files}) == [rule]


def test_one_missing_folder_is_one_finding(run, write):
    files = {"index.js": USES("./shop/a.js"), "main.js": USES("./shop/b.js"), **package()}
    assert blocking(run, write, {"steps.py": APPLICATION, **files}) == ["unresolved-import"]


@pytest.mark.parametrize(
    "files",
    [
        {"a.js": "// function a() {\n//   // All logic remains the same\n//   b();\n// }\n"},
        {"a.rs": '#[page(path = "a")]\npub struct A;\npub fn page(a: u8) -> u8 {\n    a\n}\n'},
        {
            "go.mod": "module a\n\ngo 1.26\n",
            "a.go": "package main\n\nfunc main() {\n\tprintln(new(len(`a`) + 1))\n}\n",
        },
    ],
)
def test_what_is_not_in_the_code_does_not_block(run, write, files):
    assert not blocking(run, write, files)


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        (
            "swallowed-error",
            "def a(b):\n    try:\n        b.save()\n    except Exception:\n        pass\n",
        ),
    ],
)
def test_what_is_seldom_worth_fixing_is_free_in_a_survey(run, write, rule, text):
    def charged(files):
        write(files)
        found = run("check", "--all", "--format", "json").json["findings"]
        return [each["charged"] for each in found if each["rule"] == rule]

    assert charged({"main.py": text}) == [True]
    assert charged({"steps.py": APPLICATION}) == [False]


def test_a_string_may_hold_a_nul(run, write):
    assert not blocking(run, write, {"a.mjs": "// Marks.\n" * 900 + "console.log('\0a\0');\n"})


@pytest.mark.parametrize(
    ("line", "is_open"),
    [
        ("print.load(globals())", True),
        ("globals().update(a=1)", True),
        ("globals()[input()] = 1", True),
        ("vars().update(a=1)", True),
        ("import sys; setattr(sys.modules[__name__], input(), 1)", True),
        ("exec(open('names.py').read())", True),
        ("print(globals()['a'], 'a' in globals(), vars(print))", False),
        ("globals()", False),
        ("exec('a = 1', {})", False),
    ],
)
def test_any_name_may_be_defined_where_globals_are_written(run, write, line, is_open):
    found = blocking(run, write, {"a.py": f"{line}\nprint(missing)\n"})
    assert ("undefined-name" not in found) == is_open


KEY = "SECRET_KEY = '" + "k3Jx9" + "Qw7Lp2Zr8Vn4Tb6Hy1'\n"
HASH = "import hashlib\ndef {}(password):\n    return hashlib.md5(password.encode()).hexdigest()\n"
FETCH = (
    "import os, requests\nfrom flask import Flask, abort, request\napp = Flask(__name__)\n"
    "@app.post('/a')\ndef a():\n    if {}:\n        abort(401)\n"
    "    return requests.get(request.args['url'], timeout=1).json()\n"
)
GLOBAL = {"page.js": "export const a = String(pageData);\n", **package()}
READ = (
    "from flask import Flask, request\nfrom paths import validate\napp = Flask(__name__)\n"
    "@app.get('/a')\ndef a():\n    name = request.args['name']\n    {}\n"
    "    return open('files/' + name).read()\n"
).format
LEVEL = "import logging\ndef add(name):\n    setattr(logging, name, 5)\nadd('{}')\n".format
MODEL = (
    "from fastapi import FastAPI\nfrom pydantic import BaseModel, field_validator\n"
    "app = FastAPI()\nclass Note(BaseModel):\n    title: str\n    {}\n"
    "    def plain(cls, title):\n        return title\n"
    "@app.post('/a')\ndef a(note: Note):\n    return open('files/' + note.title).read()\n"
).format
TWINS = [
    (
        "path-traversal",
        {"a.py": MODEL("@field_validator('title')")},
        {"a.py": MODEL("@classmethod")},
    ),
    (
        "path-traversal",
        {"a.py": READ("name = f'a/note_{name}'")},
        {"a.py": READ("name = f'a/{name}'")},
    ),
    (
        "missing-export",
        {
            "main.py": "from parts import shop\nshop.register()\n",
            "parts/__init__.py": "from .shop import *\n",
            "parts/shop/__init__.py": "from .views import shop\n",
            "parts/shop/views.py": "import flask\nshop = flask.Blueprint('a', 'a')\n",
        },
        {"parts/__init__.py": ""},
    ),
    (
        "unknown-attribute",
        {"a.py": "import logging\nprint(logging.ANSWER)\n", "b.py": LEVEL("ANSWER")},
        {"b.py": LEVEL("OTHER")},
    ),
    ("path-traversal", {"a.py": READ("validate(name)")}, {"a.py": READ("print(name)")}),
    (
        "path-traversal",
        {"a.py": READ("name = name.replace('/', '-')")},
        {"a.py": READ("name = name.lower()")},
    ),
    (
        "undefined-name",
        {"a.py": "print(_('a'))\n", "b.py": "import gettext\ngettext.install('a')\n"},
        {"b.py": "import gettext\ngettext.textdomain('a')\n"},
    ),
    (
        "undefined-name",
        {"a.py": "print(shop)\n", "b.py": "import builtins\nbuiltins.shop = 1\n"},
        {"b.py": "import builtins\nbuiltins.other = 1\n"},
    ),
    (
        "undefined-name",
        {**GLOBAL, "a.tmpl": "<script>const pageData = { {{ if .A }}a: 1{{ end }} };</script>"},
        {"a.tmpl": "<script>function a() { const pageData = 1; }</script>"},
    ),
    ("hardcoded-secret", {"demodesk/settings.py": KEY}, {"desk/settings.py": KEY}),
    (
        "weak-password-hash",
        {"a.py": HASH.format("legacy_hash")},
        {"a.py": HASH.format("hash_password")},
    ),
    (
        "request-forgery",
        {"a.py": FETCH.format("request.headers['key'] != os.environ['INTERNAL_KEY']")},
        {"a.py": FETCH.format("not request.args")},
    ),
]


@pytest.mark.parametrize(("rule", "harmless", "faulty"), TWINS)
def test_circumstances_decide_what_blocks_an_application(run, write, rule, harmless, faulty):
    assert rule not in blocking(run, write, {"steps.py": APPLICATION, **harmless})
    assert rule in blocking(run, write, faulty)


def test_an_image_may_be_built_in_a_folder_above(run, write):
    recipe = 'FROM python:3.12\nCOPY . /app\nCMD ["/app/box/start.sh"]\n'
    files = {"box/Dockerfile": recipe, "box/requirements.txt": "flask\n", "box/a.py": "print(1)\n"}
    assert "missing-entry-point" in blocking(run, write, files)
    assert "missing-entry-point" not in blocking(run, write, {"box/start.sh": "python a.py\n"})


def charged(run, *options):
    found = run("check", *options, "--format", "json").json["findings"]
    return [e for e in found if e["charged"] and e["dimension"] not in ("complexity", "coverage")]


def test_a_lesser_fault_costs_a_named_file_and_not_a_survey(run, write):
    write({**PYPROJECT, "steps.py": APPLICATION})
    write({"main.js": "function show(a) {\n  return a;\n}\nshow(1, 2);\n"})
    assert [each["rule"] for each in charged(run, "main.js", "steps.py")] == ["wrong-arguments"]
    assert not charged(run)


TESTED = {
    ".github/workflows/ci.yml": "on: push\njobs:\n  a:\n    runs-on: b\n    steps: [run: pytest]\n",
    **{
        f"tests/test_{e}.py": f"import steps\ndef test_{e}():\n    assert steps.step_1(0) == 0\n"
        for e in "abc"
    },
}


@pytest.mark.parametrize(
    ("around", "members", "ranks"),
    [
        ({}, "a", [("high", True)]),
        ({}, "abcde", [("high", True)] * 5),
        (TESTED, "a", [("high", False)]),
        (TESTED, "aaaaa", [("high", False)]),
        (TESTED, "abcde", [("medium", False)]),
    ],
)
def test_many_inferred_failures_in_tested_code_are_one_doubt(run, write, around, members, ranks):
    calls = "".join(f"json.parse_{each}('1')\n" for each in members)
    write({**PYPROJECT, **around, "steps.py": APPLICATION, "main.py": f"import json\n{calls}"})
    assert [(each["severity"], each["will_fail"]) for each in charged(run)] == ranks


@pytest.mark.parametrize(("around", "rank"), [({}, ("high", True)), (TESTED, ("medium", False))])
def test_a_pipeline_has_compiled_the_code(run, write, around, rank):
    text = "package main\nfunc twice(a int) int { return a * 2 }\nfunc main() { twice(1, 2) }\n"
    write({**PYPROJECT, **around, "steps.py": APPLICATION, "main.go": text})
    assert [(each["severity"], each["will_fail"]) for each in charged(run)] == [rank]


@pytest.mark.parametrize(
    ("path", "rules"),
    [("main.py", ["path-traversal"]), ("tools/main.py", []), ("debug_files.py", [])],
)
def test_only_what_is_shipped_is_open_to_attack(run, write, path, rules):
    assert blocking(run, write, {"steps.py": APPLICATION, path: READ("print(name)")}) == rules


def test_a_survey_is_charged_for_a_tangle_alone(run, write):
    loops = "    for b in a.k{0}:\n        for c in b:\n"
    nest = loops + "            if c.x:\n                if c.y{0}: c.go()\n"
    sizes = {"mild": 3, "tangled": 5, "worst": 8}
    write(
        {
            f"{name}.py": "def f(a):\n" + "".join(map(nest.format, range(n)))
            for name, n in sizes.items()
        }
    )
    write({**PYPROJECT, "steps.py": APPLICATION})
    found = run("check", "--format", "json").json["findings"]
    tangles = (each for each in found if each["rule"] == "complex-function")
    ranks = {each["path"]: each["charged"] and each["severity"] for each in tangles}
    assert ranks == {"mild.py": False, "tangled.py": "low", "worst.py": "medium"}


def test_one_files_unchecked_paths_are_one_finding(run, write):
    route = "@app.get('/{0}')\ndef {0}():\n    return open(request.args['{0}']).read()\n".format
    head = "from flask import Flask, request\napp = Flask(__name__)\n"
    write({**PYPROJECT, "steps.py": APPLICATION, "main.py": head + route("a") + route("b")})
    assert [(e["rule"], len(e["places"])) for e in charged(run)] == [("path-traversal", 2)]


def test_images_that_run_as_root_are_one_finding(run, write):
    image = 'FROM python:3.12\nEXPOSE 80\nCMD ["gunicorn", "{}:app"]\n'.format
    write({**PYPROJECT, "steps.py": APPLICATION, **{f"{e}/Dockerfile": image(e) for e in "ab"}})
    (finding,) = (each for each in charged(run) if each["rule"] == "runs-as-root")
    assert [each["path"] for each in finding["places"]] == ["a/Dockerfile", "b/Dockerfile"]


def test_a_complex_function_is_told_the_limit_that_applies_to_it(run, write):
    def limit(files):
        write(files)
        found = run("check", "--format", "json").json["findings"]
        (message,) = (each["message"] for each in found if each["rule"] == "complex-function")
        return message.partition("; ")[2]

    branches = "".join(f"{' ' * n}for a in a.part_{n}:\n" for n in range(1, 6))
    assert limit({"main.py": f"def sort(a):\n{branches}      a.take()\n"}) == "up to 2 is free"
    assert limit({"steps.py": APPLICATION}) == "up to 25 is free in an application"


TANGLED = "export function sort(a) {{\n{}a.take();{}\n}}\n".format(
    "".join(f"for (const b of a.part{n}) {{\n" for n in range(10)), "}" * 10
)


def is_charged(run, path, *options):
    found = run("check", *options, "--format", "json").json["findings"]
    (finding,) = (e for e in found if (e["rule"], e["path"]) == ("complex-function", path))
    return finding["charged"]


def test_an_imported_library_is_spared_only_by_a_survey(run, write):
    main = "import { sort } from './sort.min.js';\nsort(process.argv);\n"
    write({**PYPROJECT, "steps.py": APPLICATION, "src/main.js": main})
    write({"src/sort.min.js": TANGLED})
    assert not is_charged(run, "src/sort.min.js")
    assert is_charged(run, "src/sort.min.js", "src", "steps.py")


@pytest.mark.parametrize(
    ("path", "importers", "is_product"),
    [
        ("edits/sort.js", ["vite.config.js"], False),
        ("edits/sort.js", ["vite.config.js", "main.js"], True),
        ("edits/sort.js", ["auth.config.js"], True),
        ("server/sort.js", ["vite.config.js"], True),
    ],
)
def test_what_only_a_build_loads_is_tooling(run, write, path, importers, is_product):
    use = f"import {{ sort }} from './{path}';\nexport default sort(process.argv);\n"
    write({**PYPROJECT, "steps.py": APPLICATION, path: TANGLED, **dict.fromkeys(importers, use)})
    assert is_charged(run, path) == is_product
    assert is_charged(run, path, path, "steps.py", *importers)


@pytest.mark.parametrize(
    ("path", "stage", "command", "is_charged"),
    [
        ("Dockerfile", "debian:12 AS web", '["python", "/start.py"]', True),
        ("Dockerfile", "debian:12 AS dev", '["python", "/start.py"]', False),
        ("Dockerfile", "debian:12", "/start.py", False),
        ("Dockerfile", "debian:12", '["nginx", "-g", "daemon off;"]', False),
        ("Dockerfile", "base", '["shop"]', False),
        ("deploy/shop/Dockerfile", "debian:12", '["shop"]', True),
        ("deploy/examples/shop/Dockerfile", "debian:12", '["shop"]', False),
        ("docker/devel/Dockerfile", "debian:12", '["shop"]', False),
        (".examples/Dockerfile", "debian:12", '["shop"]', False),
    ],
)
def test_root_is_charged_where_the_product_keeps_it(run, write, path, stage, command, is_charged):
    write({**PYPROJECT, "steps.py": APPLICATION, path: f"FROM {stage}\nEXPOSE 80\nCMD {command}\n"})
    assert ("runs-as-root" in [each["rule"] for each in charged(run)]) == is_charged


@pytest.mark.parametrize(("shared", "is_charged"), [("shop/steps", False), ("other/steps", True)])
def test_an_action_beside_the_owners_workflows_may_follow_a_branch(run, write, shared, is_charged):
    jobs = f"""on: push
jobs:
  lint:
    uses: {shared}/.github/workflows/lint.yml@main
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: shop/steps/build@main
"""
    write({**PYPROJECT, "steps.py": APPLICATION, ".github/workflows/a.yml": jobs})
    assert ("unpinned-action" in [each["rule"] for each in charged(run)]) == is_charged


SLIP = "    return totl\n"
PART = "export function pick() {\n  return totl();\n}\n"
DEAD_AND_LIVE = [
    (
        {"main.py": f"class Till:\n  def count(self):\n{SLIP}print(Till())\n"},
        {"till.html": "{{ till.count }}"},
    ),
    ({"main.py": f"def _count():\n{SLIP}"}, {"app.py": "import main\nmain._count()\n"}),
    (
        {"main.py": f"class Till:\n  def do_count(self):\n{SLIP}"},
        {"app.py": "import main\ngetattr(main.Till(), 'do_' + input())()\n"},
    ),
    (
        {"main.py": f"class Till:\n  def default(self):\n{SLIP}"},
        {"main.py": f"import cmd\nclass Till(cmd.Cmd):\n  def default(self):\n{SLIP}"},
    ),
    (
        {
            "main.py": "import shop.till\n",
            "shop/__init__.py": "",
            "shop/till.py": "if __name__ == '__main__':\n    print(totl)\n",
        },
        {"Makefile": "count:\n\tpython -m shop.till\n"},
    ),
    (
        {
            "main.py": "import shop.a\n# See shop/till.py for the totals.\n",
            "shop/a.py": "RATE = 1\n",
            "shop/till.py": f"def count():\n{SLIP}",
        },
        {"app.py": "JOBS = ['shop.till']\n"},
    ),
    (
        {**package(), "src/components/Picker/index.js": PART},
        {"src/main.js": "import { pick } from './components/Picker/index.js';\npick();\n"},
    ),
    (
        {**package(), "src/router/index.js": PART},
        {"src/router/package.json": "{}"},
    ),
]


@pytest.mark.parametrize(("dead", "use"), DEAD_AND_LIVE)
def test_a_fault_blocks_once_its_code_can_run(run, write, dead, use):
    write({"steps.py": APPLICATION, **dead})
    [found] = charged(run)
    assert (found["rule"], found["severity"]) == ("undefined-name", "low")
    assert blocking(run, write, use) == ["undefined-name"]


@pytest.mark.parametrize("start", ["print(totl)", "main()"])
def test_a_small_program_may_start_within_its_package(run, write, start):
    bot = f"import shop.steps\ndef main():\n    {'pass' if 'totl' in start else 'totl()'}\n"
    bot += f"if __name__ == '__main__':\n    {start}\n"
    files = {"shop/__init__.py": "", "shop/steps.py": APPLICATION, "shop/bot.py": bot}
    assert blocking(run, write, files) == ["undefined-name"]


def test_a_program_whose_start_is_not_seen_is_not_dead(run, write):
    parts = {f"shop/part_{n}.py": "def go():\n    return totl\n" for n in range(14)}
    imports = "".join(f"import shop.part_{n}\n" for n in range(14))
    files = {"steps.py": APPLICATION, "shop/__init__.py": "", "shop/window.py": imports, **parts}
    assert blocking(run, write, files) == ["undefined-name"]


@pytest.mark.parametrize(("path", "count"), [("scripts/snippet.py", 0), ("main.py", 6)])
def test_a_loose_file_that_lacks_many_names_is_a_fragment(run, write, path, count):
    text = "".join(f"print(part_{each})\n" for each in "abcdef")
    assert len(blocking(run, write, {"steps.py": APPLICATION, path: text})) == count


@pytest.mark.parametrize(("packages", "findings"), [("ab", 2), ("abcde", 1)])
def test_a_manifest_that_lacks_many_packages_is_one_finding(run, write, packages, findings):
    imports = "".join(f"import 'slowlane-{each}';\n" for each in packages)
    files = {**package(), "package-lock.json": LOCK, "index.js": imports, "steps.py": APPLICATION}
    assert blocking(run, write, files) == ["undeclared-dependency"] * findings


@pytest.mark.parametrize(
    ("locked", "rules"), [("click", []), ("fastapi", ["undeclared-dependency"])]
)
def test_a_lock_file_speaks_only_for_the_packages_in_it(run, write, locked, rules):
    lock = f"[[package]]\nname = '{locked}'\ndependencies = [{{name = 'idna'}}]\n"
    files = {
        "uv.lock": f"version = 1\n{lock}[[package]]\nname = 'idna'\n",
        "pyproject.toml": "[project]\nname = 'a'\ndependencies = ['fastapi']\n",
        "main.py": "import starlette\nprint(starlette)\n",
    }
    assert blocking(run, write, files) == rules
