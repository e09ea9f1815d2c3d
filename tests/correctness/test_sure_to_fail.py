"""`will_fail` needs a line that runs. Each harmless form stands beside its faulty twin."""
# ruff: noqa: E501

from correctness.test_proofs import FILLER
from correctness.verdicts import js, mistakes, ts
from samples import gated

SHOP = {"shop/__init__.py": "RATE = 2\n", "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["dnspython"]\n'}  # fmt: skip
AREA = "import sys\ndef area(w, h):\n    return w * h\n"
BASE = "from dataclasses import dataclass\nimport orm\n@dataclass\nclass Base:\n    key: int = 0\n"
OWN = "import orm\nclass Base:\n    def __init__(self):\n        self.key = 0\n"
BILL = "class Bill(Base):\n    due: int = 0\ndef make():\n    return Bill(%s=1)\n"
PICK = "export function pick(a: string, b: number) {\n  return a + (b ?? 1);\n}\npick('a');\n"
JOBS = "jobs:\n  a:\n    runs-on: ubuntu-24.04\n    steps: [{run: make}]\n"


def workflow(text):
    return {".github/workflows/a.yml": text}


def test_a_line_that_does_not_run_here_does_not_fail():
    locked = "def f(lock):\n    with lock:\n%s        return 1\n    return area(1)\n"
    jython = "def f():\n    import array\n%s    return array.zeros('c', 9)\n"
    assert not mistakes([
        ("wrong-arguments", AREA + locked % ""),
        ("wrong-arguments!", AREA + locked % "      if lock.free:\n"),
        ("wrong-arguments", AREA + "if sys.platform == 'win32':\n    area(1)\n"),
        ("wrong-arguments", AREA + "if sys.argv and sys.platform.startswith('java'):\n    area(1)\n"),
        ("wrong-arguments!", AREA + "if sys.platform != 'win32':\n    area(1)\n"),
        ("wrong-arguments!", AREA + "if sys.platform == 'win32':\n    area(1, 2)\nelse:\n    area(1)\n"),
        ("wrong-arguments!", AREA + "if sys.argv[1] == 'win32':\n    area(1)\n"),
        ("", jython % "    from java.lang import System\n"),
        ("unknown-attribute!", jython % ""),
        ("contradicted-annotation", {"a.pyi": "def f() -> Never: ...\n"}),
        ("undefined-name", {"a.pyi": "class A(Base): ...\n"}),
        ("undefined-name!", "class A(Base): ...\n"),
    ])  # fmt: skip


def grave(run, write, files):
    """The files of an application that hold a blocking finding."""
    write(FILLER | files)
    report = gated(run, ".", "--all")
    found = (report["findings"][each] for each in report["gate"]["failing"])
    return sorted(f"{each['path']} {each['rule']}" for each in found)


def test_an_import_that_is_only_tried_does_not_block(run, write):
    tried = "try:\n    from shop import %s\n%sexcept %s:\n    %s\n"
    files = {
        "plain.py": "from shop import a\n",
        "hidden.py": tried % ("b", "    print(b)\n", "Exception", "raise"),
        "passed.py": tried % ("c", "", "ImportError", "pass"),
        "used.py": tried % ("d", "    d()\n", "ImportError", "pass"),
        "later.py": tried % ("e", "", "ImportError", "pass") + "else:\n    e()\n",
        "flagged.py": tried % ("f", "    HAS = True\n", "ImportError", "HAS = False") + "if HAS:\n    f()\n",
        "any.py": tried % ("g", "", "Exception", "g = None"),
        "older.py": tried % ("RATE", "", "ImportError", "from shop import OLD as RATE"),
        "probed.py": "import shop\nif hasattr(shop, 'i'):\n    shop.i()\n",
        "asked.py": "import shop\nif hasattr(shop, 'h'):\n    from shop import h\n    h()\n",
    }  # fmt: skip
    main = "".join(f"import {each.removesuffix('.py')}\n" for each in files)
    found = grave(run, write, SHOP | files | {"main.py": main})
    assert found == ["hidden.py missing-export", "plain.py missing-export"]


def test_a_folder_of_stubs_is_no_package(run, write):
    files = {
        "typings/dns/resolver.pyi": "def query(name: str) -> list[str]: ...\n",
        "main.py": "from dns.exception import Timeout\nfrom dns.resolver import query\nimport shop.gone\nquery('a', 'MX')\n",
    }
    assert grave(run, write, SHOP | files) == ["main.py unresolved-import"]


def test_a_parameter_that_is_given_another_type_proves_nothing(run, write):
    text = "def f(data: bytes):\n%s    parts = data.split()\n    first = parts[0]\n    word = first.strip()\n    return word.lstrip().isdecimal()\n"
    files = {"kept.py": text % "", "decoded.py": text % "    data = data.decode()\n"}
    found = grave(run, write, files | {"main.py": "import kept, decoded\nkept.f(b''), decoded.f(b'')\n"})  # fmt: skip
    assert {each.split()[0] for each in found} == {"kept.py"}


def test_what_the_compiler_accepts_does_not_block(run, write, monkeypatch):
    monkeypatch.delenv("AIGI_SCORER_DENO")
    use = "import { Shelf } from '%s';\nnew Shelf().%s();\n"
    files = {
        "package.json": '{"dependencies": {"systemjs": "6", "hammerjs": "2"}}',
        "tsconfig.json": "{}",
        "shelf.ts": "export class Shelf {}\nexport const System = 1, Hammer = 2, Clock = 3;\n",
        "more.ts": "import './shelf';\ndeclare module './shelf' {\n  interface Shelf { sort(): void }\n}\n",
        "merged.ts": use % ("./shelf", "sort"),
        "wrong.ts": use % ("./shelf", "shuffle"),
        "typed.ts": "/// <reference types=\"systemjs\" />\nexport const a = System.import('a');\n",
        "loader.ts": "import 'hammerjs';\n",
        "loaded.ts": "export const b = new Hammer(document.body);\n",
        "forgot.ts": "import './a.css';\nexport const c = Clock.now();\n",
    }  # fmt: skip
    main = "".join(f"import './{each[:-3]}';\n" for each in files if each.endswith(".ts"))
    found = grave(run, write, files | {"main.ts": main, "a.css": ""})
    assert found == ["forgot.ts undefined-name", "wrong.ts unknown-attribute"]


def test_types_that_ty_joins_or_cannot_see_prove_nothing():
    pairs = "def f():\n    return [a for k, (a, b) in ROWS]\n"
    assert not mistakes([
        ("", "ROWS = [[0, [1, 2]], [1, [3, 4]]]\n" + pairs),
        ("type-error!", "ROWS = [[0, 1], [1, 3]]\n" + pairs),
        ("", "T = {0: [(6, 9), 6]}\ndef f():\n    for k, [(a, b), n] in T.items():\n        print(a)\n"),
        ("", "ROW = [(6, 9), 6]\n(a, b), n = ROW\n"),
        ("", "ROWS = [['a', len]]\nfor name, use in ROWS:\n    use(name)\n"),
        ("", "T = {'n': 1, 'all': [1]}\nfor e in T.get('all'):\n    print(e)\n"),
        ("", BASE + "@orm.mapped\n" + BILL % "due"),
        ("", OWN + "@orm.define(slots=True)\n" + BILL % "due"),
        ("wrong-arguments!", BASE + "@dataclass\n" + BILL % "owed"),
    ])  # fmt: skip


def test_declarations_in_scripts():
    overloads = "export function pick(a: string): string;\n// Or with a count.\nexport function pick(a: string, b: number): string;\n"
    method = "export class A {\n%s  get(a: string, b: number) { return a + (b ?? 1); }\n  one() { return this.get('a'); }\n}\n"
    assert not mistakes([
        ("wrong-arguments", ts(PICK)),
        ("", ts(overloads + PICK)),
        ("wrong-arguments", ts(method % "")),
        ("", ts(method % "  get(a: string): string;\n")),
        ("", js("export function f(g) {\n  let a = g(); let\n    b;\n  b = g(a);\n  return b;\n}\n")),
        ("", js("export function f(g) {\n  let // both\n    { a, b } = g();\n  return a + b;\n}\n")),
    ])  # fmt: skip


def test_a_workflow_may_be_switched_off():
    assert not mistakes([
        ("invalid-configuration!", workflow("name: a\n# on every push\n" + JOBS)),
        ("", workflow("name: a\n#on:\n#  push:\n" + JOBS)),
        ("", workflow("name: a\non:\n  # pull_request:\n" + JOBS)),
        ("", workflow("name: a\non: push\n" + "".join(f"# {e}\n" for e in JOBS.splitlines()))),
    ])  # fmt: skip


def test_what_a_library_or_a_host_may_supply_does_not_block(run, write):
    guarded = "import sys\nif sys.argv:\n    %s\n"
    frame = "import pandas\ndef heads(path):\n    t = pandas.read_csv(path)\n    {0} = [1]\n    return {0}.tolist()\n"
    decodes = "import codecs\nread = codecs.getdecoder('%s')\nprint(read(b'41')[0].decode())\n"
    header = '#include "../%s.h"\nint one(void) { return 1; }\n'
    star, deletes, replaced = (
        "from kit import *\n",
        guarded % "del Slot",
        "print(KeyError.of_path(1))\n",
    )
    twins = {
        "deletes.py": (star + deletes, deletes),
        "replaced.py": (star + replaced, replaced),
        "frame.py": (frame.format("t.columns"), frame.format("columns")),
        "decodes.py": (decodes % "hex", decodes % "utf8"),
        "plugin.c": (header % "codec", header % "gone"),
    }
    files = {
        f"{home}/{name}": pair[n]
        for name, pair in twins.items()
        for n, home in enumerate(("sound", "faulty"))
    }
    files |= {
        "sound/host.pyi": guarded % "keys.send(1)",
        "faulty/host.py": guarded % "keys.send(1)",
    }
    files["main.py"] = "".join(
        f"import {e[:-3].replace('/', '.')}\n" for e in files if e.endswith(".py")
    )
    found = grave(run, write, files | {"configure": "check_header codec.h\n"})
    assert {each.split()[0] for each in found} == {e for e in files if e.startswith("faulty/")}
