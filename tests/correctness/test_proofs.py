"""What rests on an inference blocks a small program, and an application only if it is proven."""
# ruff: noqa: E501

import pytest

FILLER = {f"part_{n}.py": f"def scaled_{n}(x):\n    return x * {n}\n" for n in range(30)}
STORES = """\
from dataclasses import dataclass
from typing import Callable, Generic, TypeVar
T = TypeVar("T")
def mark(use) -> Callable[[int, int], int]:
    return use
class Local:
    def sync(self):
        return 1
class Remote:
    def sync(self, host):
        return host
@dataclass
class Entry:
    title: str
@dataclass
class Linked(Entry, Generic[T]):
    target: T | None = None
"""
IMPORT = "from stores import Linked, Local, Remote\n"
HOLDER = IMPORT + "class App:\n    def __init__(self):\n        self.store = Local()\n"
SYNC = "    def push(self):\n        return self.store.sync('a')\n"
ROUTES = "export class Routes {\n  list() { return this.rows(); }\n}\n"
PROVEN = [
    ("a.py", HOLDER + SYNC + "App().push()\n"),
    ("a.py", IMPORT + "def f(store: Local):\n    return store.sync(host=1)\n"),
    ("a.py", IMPORT + "def f(stores: list[Remote]):\n    for e in stores:\n        e.sync()\n"),
    ("a.py", IMPORT + "def f(store: Local):\n    return store.flush_all()\n"),
    ("a.py", IMPORT + "def f():\n    return Linked(title='a', colour=1)\n"),
    ("a.py", "def f(rows):\n    return sorted(rows or [], reversed=True)\n"),
    ("a.py", "def f(rows):\n    names = set(rows)\n    return names.join(',')\n"),
    ("a.py", "def f():\n    count = 3\n    return 'rows: ' + count\n"),
    ("a.py", "def f(n):\n    return n * f(n - 1)\n"),
    ("a.py", "def f(n, out):\n    while n > 0:\n        out.write(n)\n"),
    ("a.js", ROUTES),
    (
        "a.py",
        "import os\nimport os.path\ndef f(names):\n    for e in names:\n        os.erase(e)\n",
    ),
    ("A.svelte", "<script>\nconst twice = count * 2;\nlet count = 1;\n</script>\n<p>{twice}</p>\n"),
    ("a.py", "def f():\n    return ', '.join([1, 2])\n"),
    ("Dockerfile", "FROM a:1 AS compile\nFROM b:1\nCOPY --from=builder /a /a\n"),
]
UNPROVEN = [
    ("a.py", HOLDER + SYNC + "    def connect(self):\n        self.store = Remote()\n"),
    ("a.py", "def f(rows):\n    best = None\n    for e in rows:\n        best = e\n    return ' '.join(best)\n"),
    ("a.py", IMPORT + "def f(store: Local):\n    return store.chat, store.sender\n"),
    ("a.py", "from stores import Local, mark\n@mark(Local())\ndef f():\n    return 1\n"),
    ("a.js", "function f(a) {\n  if (a) { let b = 1; a(b); }\n  b = 2;\n  return b;\n}\nf();\n"),
    ("a.py", "try:\n    from stores import Remote\nexcept ImportError:\n    class Remote:\n        def sync(self):\n            return 1\ndef f(store: Remote):\n    return store.sync(host=1)\n"),
    ("a.py", "def f(source):\n    return next(source) + f(source)\n"),
    ("a.js", ROUTES + "export class Server {\n  rows() { return this.all; }\n}\n"),
    ("Dockerfile", "FROM base AS assets\nFROM base\nCOPY --from=assets /a /a\n"),
]  # fmt: skip


@pytest.fixture
def grave(run, write):
    def grave(name, text, others):
        write({".git/HEAD": "", "stores.py": STORES, name: text, **others})
        findings = run("check", "--format", "json").json["findings"]
        own = (each for each in findings if each["dimension"] == "correctness")
        return [each["rule"] for each in own if each["severity"] == "high"]

    return grave


@pytest.mark.parametrize(("name", "text"), PROVEN)
def test_a_proof_holds_in_an_application(grave, name, text):
    assert len(grave(name, text, FILLER)) == 1


@pytest.mark.parametrize(("name", "text"), UNPROVEN)
def test_an_inference_is_enough_only_in_a_small_program(grave, name, text):
    assert grave(name, text, {})
    assert not grave(name, text, FILLER)


def test_a_generated_constructor_takes_the_fields_of_a_generic_base(grave):
    text = "from dataclasses import dataclass\n" + IMPORT
    text += "@dataclass\nclass Page(Linked['Page']):\n    size: int = 0\nHOME = Page(title='a')\n"
    assert not grave("a.py", text, {})


def test_a_method_may_be_added_under_a_key(grave):
    assert not grave("a.js", ROUTES, {"b.js": "export const add = (to, f) => { to['rows'] = f; };"})


SOUND = [
    ("a.py", "from pydantic.dataclasses import dataclass\n@dataclass\nclass Job:\n    name: str\nJOB = Job(name='a')\n"),
    ("a.py", "from zope.interface import Interface\nclass IDice(Interface):\n    def roll(times): ...\ndef f(dice):\n    return IDice(dice).roll(2)\n"),
    ("a.py", "import asyncio\ndef f():\n    return [e.get_coro().cr_frame for e in asyncio.all_tasks()]\n"),
    ("A.svelte", "<script>\n$: twice = count * 2;\nlet count = 1;\n</script>\n<p>{twice}</p>\n"),
    ("A.svelte", "<!--\n```svelte\n<script>import A from './gone.js';</script>\n```\n-->\n<script>let a = 1;</script>\n<p>{a}</p>\n"),
    ("A.svelte", "<script>let a = 1;</script>\n<script on:load={() => { a = 2; }} src='/b.js'></script>\n<p>{a}</p>\n"),
    ("A.svelte", f"<!-- {'Usage. ' * 50}\n<script>import A from './gone.js';</script>\n-->\n<p>a</p>\n"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "text"), SOUND)
def test_what_a_library_or_a_compiler_makes_work(grave, name, text):
    assert not grave(name, text, {})
