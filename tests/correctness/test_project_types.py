"""Python's types across a project's files, its declared version and its environment."""
# ruff: noqa: E501

import subprocess

import pytest
import ty

from aigi_analyzers.engines import ty as engine

RULES = ("unknown-attribute", "wrong-arguments", "missing-await", "unsupported-python")
SITE = ".venv/lib/python3.11/site-packages"
MODELS = """\
import enum
from dataclasses import dataclass
import attrs
from pydantic import BaseModel, ConfigDict, Field
from elsewhere import Base, register

class Parcel(BaseModel):
    weight_kg: float
    note: str = Field("", max_length=9)
class Loose(BaseModel):
    model_config = ConfigDict(extra="allow")
class Old(BaseModel):
    note: str | None
@dataclass
class Ticket:
    seat: int
@attrs.define
class Point:
    x: int
class Colour(enum.Enum):
    RED = 1
class Repo:
    async def load(self, key: int) -> Parcel:
        return Parcel(weight_kg=key)
class Shape:
    sides = 0
class Circle(Shape):
    radius = 1
class Bag:
    def __init__(self, **given):
        for key, value in given.items():
            setattr(self, key, value)
class Meta(type): ...
class Table(metaclass=Meta):
    owner = 1
class Row(Base): ...
@register
class Plugin: ...
"""
# What follows `!` must fail, and what follows `?` is charged and may run.
USES = """\
import httpx
from sqlalchemy.ext.asyncio import AsyncSession
from models import *
from models import Bag, Circle, Colour, Loose, Old, Parcel, Plugin, Point, Repo, Row, Shape, Table, Ticket

def members(parcel: Parcel, maybe: Ticket | None, point: Point):
    print(parcel.weight)  # ! unknown-attribute
    print(maybe.row)  # ! unknown-attribute
    print(point.y)  # ! unknown-attribute
    print(Colour.PINK)  # ! unknown-attribute
    print(parcel.model_dump(), parcel.dict(), Colour.RED.value, maybe.seat)

def open_classes(a: Loose, b: Shape, c: Bag, d: Row, e: Plugin, f: Table, ticket: Ticket):
    print(a.size, b.radius, c.size, d.size, e.size, f.owner_id, Table.objects)
    print(f.ownr)  # ? unknown-attribute
    ticket.price = 1
    if hasattr(ticket, "gate"):
        print(ticket.gate)
    return ticket.price

def rebound(parcel: Parcel):
    parcel = parcel.model_dump()
    return parcel.items()

def calls():
    print(Ticket(seat=1, row="B"))  # ! wrong-arguments
    print(Point(1, 2))  # ! wrong-arguments
    print(Parcel())  # ! wrong-arguments
    print(Parcel(weight_kg=1, noet=""))  # ? wrong-arguments
    print(Parcel(weight_kg=1))
    print(Old())
    print(Plugin(1))

async def waits(session: AsyncSession, repo: Repo):
    session.commit()  # ! missing-await
    session.add(await repo.load(1))
    print(repo.load(1).weight_kg)  # ! missing-await
    await repo.load(keys=1, key=1)  # ! wrong-arguments
    async with httpx.AsyncClient() as client:
        reply = client.get("/", timeout=1)
        return reply.json()  # ! missing-await
"""
TEAPOT = {
    ".venv/pyvenv.cfg": "home = /usr/bin\n",
    f"{SITE}/teapot/__init__.py": "from .kettle import Kettle\n",
    f"{SITE}/teapot/kettle.py": "class Kettle:\n    def boil(self, litres):\n        print(litres)\n",
}
BREW = "from teapot import Kettle\nKettle().simmer(2)\n"


@pytest.fixture
def found(run, write):
    def found(files, *paths):
        write(files)
        found.report = run("check", *(paths or ["."]), "--format", "json").json
        assert found.report["status"] == "scored"
        own = (e for e in found.report["findings"] if e["rule"] in RULES)
        return sorted((e["path"], e["line"], "?!"[e["will_fail"]], e["rule"]) for e in own)

    return found


def unchecked(report):
    rows = report["evidence"]
    return [e["detail"] for e in rows if e["name"].startswith("Python") and not e["consulted"]]


def test_members_keywords_and_coroutines_of_typed_objects(found):
    marks = [line.partition("  # ")[2].split() for line in USES.split("\n")]
    wanted = [("uses.py", number, *mark) for number, mark in enumerate(marks, 1) if mark]
    assert found({"models.py": MODELS, "uses.py": USES}) == wanted
    assert unchecked(found.report) == ["the project has no virtual environment"]


def test_one_file_is_judged_within_its_project_and_again_when_that_changes(found):
    use = (
        "from shop.till import Till\ndef total(till: Till):\n    return till.sum  # type: ignore\n"
    )
    files = {".git/HEAD": "", "src/shop/__init__.py": "", "src/shop/use.py": use}
    files |= {"src/shop/till.py": "from .base import Base\nclass Till(Base): ...\n"}
    assert (
        found(files | {"src/shop/base.py": "class Base:\n    sum = 1\n"}, "src/shop/use.py") == []
    )
    after = found({"src/shop/base.py": "class Base:\n    total = 1\n"}, "src/shop/use.py")
    assert after == [("src/shop/use.py", 3, "!", "unknown-attribute")]


@pytest.mark.parametrize(
    ("home", "module"),
    [
        ("src/shop/types.py", "..types"),
        ("src/shop/types.py", "shop.types"),
        ("src/shop/json/__init__.py", "shop.json"),
        ("src/shop/views/tills.py", ".tills"),
        ("src/shop/views/__init__.py", "."),
        ("src/tills.py", "tills"),
    ],
)
def test_a_change_is_seen_however_its_file_is_imported(found, home, module):
    use = f"from {module} import Till\ndef total(till: Till):\n    return till.sum\n"
    files = dict.fromkeys(("src/shop/__init__.py", "src/shop/views/__init__.py"), "")
    assert found(files | {"src/shop/views/use.py": use, home: "class Till:\n    sum = 1\n"}) == []
    after = found({home: "class Till:\n    total = 1\n"})
    assert after == [("src/shop/views/use.py", 3, "!", "unknown-attribute")]


def test_a_doubt_that_only_an_annotation_raises_is_free(found):
    form = "from till import Till\ndef total(it{}):\n    return it.totl + 1\n"
    found(
        {"till.py": "class Till(metaclass=type):\n    total = 1\n", "use.py": form.format(": Till")}
    )
    [fault] = (each for each in found.report["findings"] if each["rule"] in RULES)
    assert (fault["rule"], fault["points"]) == ("unknown-attribute", 0)


def test_installed_packages_are_read_and_never_run(found, tmp_path):
    text = "from teapot import Kettle, Urn\nKettle().boil(liters=1, litres=1)\nprint(Kettle().plug_in)\n"
    starter = {".venv/bin/python": f"#!/bin/sh\ntouch {tmp_path}/started\n"}
    found(starter | {"brew.py": BREW})
    (tmp_path / ".venv/bin/python").chmod(0o755)
    assert found(TEAPOT | {"brew.py": BREW, "more.py": text}) == [
        ("brew.py", 2, "!", "unknown-attribute"),
        ("more.py", 1, "!", "unknown-attribute"),
        ("more.py", 2, "!", "wrong-arguments"),
    ]
    assert unchecked(found.report) == []
    assert not (tmp_path / "started").exists()
    newer = "class Kettle:\n    def simmer(self, litres):\n        print(litres)\n"
    assert found({f"{SITE}/teapot/kettle.py": newer}, "brew.py") == []


def test_each_package_of_a_project_has_its_own_environment(found):
    files = {f"api/{name}": text for name, text in (TEAPOT | {"brew.py": BREW}).items()}
    assert found(files | {"jobs/brew.py": BREW}) == [("api/brew.py", 2, "!", "unknown-attribute")]


def test_an_active_environment_counts_only_within_the_project(found, monkeypatch, tmp_path):
    files = {f"tools/{name}": text for name, text in TEAPOT.items()}
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "tools" / ".venv"))
    assert (
        found(files | {"app/pyproject.toml": "[tool.aigi-scorer]", "app/brew.py": BREW}, "app")
        == []
    )
    assert found({"brew.py": BREW}, "brew.py") == [("brew.py", 2, "!", "unknown-attribute")]


def test_a_broken_environment_is_evidence(found):
    assert found({".venv/pyvenv.cfg": "\0", "brew.py": BREW}) == []
    assert unchecked(found.report) == [".venv has no site-packages"]


def test_a_crash_is_evidence_and_is_not_remembered(found, monkeypatch, tmp_path_factory):
    real, fragile = ty.find_ty_bin(), tmp_path_factory.mktemp("bin") / "ty"
    fragile.write_text(f'#!/bin/sh\n[ -d project ] && exit 101\nexec "{real}" "$@"')
    fragile.chmod(0o755)
    with monkeypatch.context() as patched:
        patched.setattr(engine, "program", lambda _: str(fragile))
        assert found(TEAPOT | {"brew.py": BREW}) == []
    assert unchecked(found.report) == ["ty stopped with exit code 101"]
    assert found({}) == [("brew.py", 2, "!", "unknown-attribute")]


def test_a_script_imports_its_neighbour(found):
    files = {"till.py": "class Till: ...\n", "tools/till.py": "class Till:\n    size = 1\n"}
    assert found(files | {"tools/run.py": "from till import Till\nprint(Till().size)\n"}) == []


TWO_TILLS = {
    "backend/till.py": "class Till:\n    colour = 1\n",
    "kiosk/till.py": "class Till:\n    size = 1\n",
    "kiosk/__init__.py": "",
}
USES_TILL = "from till import Till\nprint(Till().size)\nprint(Till().colour)\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"kiosk/run.py": USES_TILL, "kiosk/requirements.txt": ""}, [("kiosk/run.py", 3)]),
        ({"run.py": "import sys\nsys.path.insert(0, '/app/kiosk')\n" + USES_TILL}, [("run.py", 5)]),
        ({"run.py": "import sys\nsys.path.append('backend')\n" + USES_TILL}, [("run.py", 4)]),
        ({"kiosk/run.py": USES_TILL}, []),
        ({"run.py": USES_TILL}, []),
    ],
)
def test_a_module_with_a_namesake_is_judged_only_if_it_is_chosen(found, files, expected):
    assert [each[:2] for each in found(TWO_TILLS | files)] == expected


RING = "class Ring:\n    def link(self, other: Ring):\n        self.other = other\n"
BATCHED = "import itertools\nprint(itertools.batched('ab', 1))\n"
GUARDED = "try:\n    import tomllib\nexcept ImportError:\n    tomllib = None\nprint(tomllib)\n"


def project(allowed):
    return {"pyproject.toml": f'[project]\nrequires-python = "{allowed}"\n'}


@pytest.mark.parametrize(
    ("declaration", "text", "marks"),
    [
        (project("==3.11.*"), RING, "!"),
        (project(">=3.11"), RING, "?"),
        (project(">=3.14"), RING, ""),
        (project(">=3.11,<3.12"), "from __future__ import annotations\n" + RING, ""),
        (project("nonsense"), RING, ""),
        ({}, RING + BATCHED, ""),
        ({".python-version": "3.11.4\n"}, BATCHED, "!"),
        ({".python-version": "3.12\n"}, BATCHED, ""),
        ({"pyproject.toml": '[tool.poetry.dependencies]\npython = "~3.11"'}, "type A = int\n", "!"),
        (
            {"setup.cfg": "[options]\npython_requires = >=3.9\n"},
            "import tomllib\nprint(tomllib)\n",
            "?",
        ),
        ({"setup.py": "print(dict(python_requires='>=3.9'))\n"}, GUARDED, ""),
        (project("~=3.9.2"), "match id(1):\n    case 1:\n        print(1)\n", "!"),
        (project("==3.12.*"), "print(frozendict(a=1))\n", "!"),
    ],
)
def test_the_declared_version(found, declaration, text, marks):
    assert "".join(each[2] for each in found(declaration | {"kit.py": text})) == marks


@pytest.mark.parametrize(
    ("declaration", "mark", "fails"),
    [
        ({}, "", True),
        ({}, "@app.get('/')\n", True),
        (project("==3.12.*"), "", True),
        (project(">=3.14"), "", False),
    ],
)
def test_an_annotation_that_names_nothing(found, declaration, mark, fails):
    found(declaration | {"kit.py": f"import app\n{mark}def size(a: List):\n    return app.f(a)\n"})
    assert any(each["will_fail"] for each in found.report["findings"]) == fails


def test_an_answer_is_laid_over_its_project(layer):
    till = "class Till:\n    def total(self):\n        return id(self)\n"
    use = "from till import Till\n\ndef show(till: Till):\n    return till.totals()\n"
    assert layer(f"```python\n{use}```\n", {"till.py": till})["reason"] == "blocked"
    assert "totals" in layer.printed


def test_the_hook_refuses_a_rename_that_breaks_an_importer(run, write):
    use = "from till import Till\n\ndef show(till: Till):\n    return till.size\n"
    folder = write({"till.py": "class Till:\n    size = 1\n", "use.py": use})
    for words in ("init -q", "add .", "-c user.name=a -c user.email=a@b commit -qm a"):
        subprocess.run(["git", *words.split()], cwd=folder, check=True)
    write({"till.py": "class Till:\n    width = 1\n"})
    outcome = run("check", "--since", "HEAD")
    assert outcome.code == 1
    assert "`Till` has no attribute `size`" in outcome.out


KINDS = "class Big:\n    sum = 1\nclass Small:\n    size = 1\n"
TILL = "class Till:\n    def open(self) -> None:\n        self.{} = 1\ndef make() -> Till:\n    return Till()\n"
MAKE = "def make() -> {0}:\n    return {0}()\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (MAKE.format("Big"), MAKE.format("Small")),
        (TILL.format("sum"), TILL.format("size")),
        ("Kind = Big\n" + MAKE.format("Kind"), "Kind = Small\n" + MAKE.format("Kind")),
        ("make = Big\n", "make = Big\nmake = Small\n"),
        ("make = Small\nmake = Big\n", "make = Big\nmake = Small\n"),
        ("if True:\n    make = Big\n", "if True:\n    make = Small\n"),
        ("from kinds import Big as make\n", "from kinds import Small as make\n"),
    ],
)
def test_an_edit_reaches_a_file_that_spells_none_of_its_names(found, before, after):
    head = "from kinds import Big, Small\n"
    files = {"kinds.py": KINDS, "shop.py": "from maker import make\nthing = make()\n"}
    files |= {"use.py": "from shop import thing\nprint(thing.sum)\n"}
    assert found(files | {"maker.py": head + before}) == []
    assert [each[0] for each in found({"maker.py": head + after})] == ["use.py"]
    assert found({"maker.py": head + before}) == []


@pytest.mark.parametrize(
    "edit", ["def fill(it):\n    it.sum = 1\n", "class Heir(Small):\n    sum = 1\n"]
)
def test_a_verdict_follows_an_edit_to_a_file_that_is_not_imported(found, edit):
    use = "from kinds import Small\ndef total(it: Small):\n    return it.sum\n"
    other = "from kinds import Small\n"
    first = found({"kinds.py": KINDS, "use.py": use, "other.py": other})
    assert len(first) == 1
    assert found({"other.py": other + "LIMIT = 1\n"}) == first
    assert found({"other.py": other + edit}) == []
    assert found({"other.py": other}) == first


def test_an_undeclared_result_is_judged_alike_with_the_cache_and_without(found):
    """This fails once ty infers return types, and then such a body can no longer be hidden."""
    maker = KINDS + "def make():\n    return {}()\n"
    found({"maker.py": maker.format("Big"), "use.py": "from maker import make\nmake().sum.real\n"})
    assert found({"maker.py": maker.format("Small")}) == found({}, ".", "--no-cache")


def test_importers_are_spared_an_edit_that_they_cannot_see(found, monkeypatch):
    maker = "def make() -> int:\n    return {}\n"
    found({"maker.py": maker.format(1), "use.py": "from maker import make\nprint(make())\n"})
    trees, tree = [], engine.Tree
    monkeypatch.setattr(engine, "Tree", lambda **given: trees.append(given) or tree(**given))
    found({"maker.py": maker.format(2) + "LIMIT = 1\n"})
    assert [each["checked"] for each in trees] == [["maker.py"]]


@pytest.mark.parametrize(("added", "code"), [("[(n, {}) for n in names]", 0), ("len(names)", 1)])
def test_a_list_may_grow_by_items_of_another_type(run, write, added, code):
    rows = "def rows(names: list[str]):\n    found = [(n, [n]) for n in names]\n"
    write({"a.py": f"{rows}    found += {added}\n    return found\n", "b.py": "import a\n"})
    assert run("check").code == code


@pytest.mark.parametrize(
    ("unproven", "proven"),
    [
        (
            "ARGS = None\ndef go():\n    return 'a' in ARGS\n",
            "def go():\n    args = None\n    return 'a' in args\n",
        ),
        (
            "import email.utils\ndef go(x):\n    t = email.utils.parsedate_tz(x)\n    return t[0]\n",
            "import random\ndef go(x):\n    t = random.shuffle(x)\n    return t[0]\n",
        ),
    ],
)
def test_a_value_that_need_not_be_none_does_not_fail_an_application(run, write, unproven, proven):
    bulk = "".join(f"def f{n}(a):\n    if a.b{n}:\n        a.c()\n    a.d()\n" for n in range(200))
    for text in (unproven, proven):
        write({"bulk.py": bulk, "main.py": text})
        findings = run("check", ".", "--format", "json").json["findings"]
        assert any(e["rule"] == "type-error" and e["charged"] for e in findings) == (text == proven)
