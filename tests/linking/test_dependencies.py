"""Whether a manifest, a lock file or an environment supplies what is imported."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aigi_analyzers.manifests import node, python
from samples import gated


@pytest.fixture
def ranks(run, write):
    """Of each package that has a finding."""

    def ranks(files):
        write(files)
        findings = (e for e in gated(run)["findings"] if e["rule"] == "undeclared-dependency")
        return {
            each["message"].split("`")[1]: each["severity"].replace("low", "shown")
            for each in findings
        }

    return ranks


PROJECT = '[project]\nname = "shop"\n'
MANIFESTS = {
    "requirements": {
        "requirements.txt": "# Tools\nGear_Box[fast] >= 1.0 ; os_name == 'posix'  # a\n"
    },
    "hashes": {"requirements.txt": "gear-box==1.0 \\\n    --hash=sha256:00\n"},
    "Windows": {"requirements.txt": "gear-box==1.0\r\nruff\r\n".encode("utf-16")},
    "an included file": {"requirements.txt": "-r deps/base.txt\n", "deps/base.txt": "gear-box"},
    "a folder of them": {"requirements/base.txt": "gear-box"},
    "an egg": {"requirements.txt": "-e git+https://example.com/a/b.git@v1#egg=gear-box"},
    "a URL": {"requirements.txt": "git+https://example.com/a/gear-box.git@v1"},
    "a wheel": {"requirements.txt": "./wheels/gear_box-1.0-py3-none-any.whl"},
    "PEP 621": {"pyproject.toml": PROJECT + 'dependencies = ["gear-box @ https://example.com/a"]'},
    "an extra": {"pyproject.toml": PROJECT + 'optional-dependencies.a = ["gear-box"]'},
    "a group": {
        "pyproject.toml": PROJECT + '[dependency-groups]\na = ["gear-box", {include-group = "b"}]'
    },
    "Poetry": {
        "pyproject.toml": '[tool.poetry]\ndependencies = {}\ngroup.a.dependencies.gear-box = "1"'
    },
    "uv": {"pyproject.toml": PROJECT + '[tool.uv]\ndev-dependencies = ["gear-box"]'},
    "PDM": {"pyproject.toml": PROJECT + '[tool.pdm.dev-dependencies]\na = ["gear-box"]'},
    "Hatch": {"pyproject.toml": PROJECT + '[tool.hatch.envs.a]\ndependencies = ["gear-box"]'},
    "dynamic": {
        "pyproject.toml": PROJECT
        + 'dynamic = ["dependencies"]\n[tool.setuptools.dynamic]\ndependencies.file = "deps.in"',
        "deps.in": "gear-box",
    },
    "setup.py": {
        "setup.py": "from setuptools import setup\nA = ['gear-box>=1']\nsetup(install_requires=A)"
    },
    "setup.cfg": {"setup.cfg": "[options]\ninstall_requires =\n    gear-box>=1\n"},
    "Pipfile": {"Pipfile": '[dev-packages]\ngear-box = "*"'},
    "conda": {"environment.yml": "dependencies:\n  - python=3.12\n  - pip:\n    - gear-box==1\n"},
    "a Dockerfile": {
        "requirements.txt": "ruff",
        "Dockerfile": "FROM a:1\nRUN pip install -U \\\n  gear-box==1\n",
    },
    "a notebook": {
        "requirements.txt": "ruff",
        "a.ipynb": json.dumps(
            {"cells": [{"cell_type": "code", "source": ["%pip install gear-box\n"]}]}
        ),
    },
    "a script's own": {
        "a.py": '# /// script\n# dependencies = ["gear-box"]\n# ///\nimport gear_box, slowlane'
    },
}


@pytest.mark.parametrize("form", MANIFESTS)
def test_a_python_manifest(ranks, form):
    assert ranks({"a.py": "import gear_box, slowlane"} | MANIFESTS[form]) == {"slowlane": "high"}


def test_modules_that_are_not_called_after_their_distributions(ranks):
    names = """PyYAML python-dateutil Pillow beautifulsoup4 scikit-learn opencv-python-headless
    PyJWT psycopg2-binary django-cors-headers Flask-Login google-cloud-storage discord.py
    python-dotenv djangorestframework llama-index-core ruamel.yaml pdfminer.six"""
    modules = """yaml dateutil PIL bs4 sklearn cv2 jwt psycopg2 corsheaders flask_login
    google.cloud.storage discord dotenv rest_framework llama_index.core ruamel.yaml pdfminer
    flask_limitless"""
    files = {
        "requirements.txt": "\n".join(names.split()),
        "a.py": f"import {','.join(modules.split())}",
    }
    assert ranks(files) == {"flask_limitless": "high"}


IMPORTS = {"requirements.txt": "ruff", "a.py": "import gear_box, slowlane"}
NODE = {"package.json": '{"name": "a"}', "a.js": 'import "@gear/box/lid"; import "slowlane";'}
LOCKED = '[[package]]\nname = "gear-box"\n'
INDIRECT = {
    "uv.lock": IMPORTS | {"uv.lock": LOCKED},
    "poetry.lock": IMPORTS | {"poetry.lock": LOCKED + '[package.dependencies]\nsix = "*"'},
    "pdm.lock": IMPORTS | {"pdm.lock": LOCKED + 'dependencies = ["six>=1"]'},
    "pylock.toml": IMPORTS | {"pylock.toml": LOCKED.replace("package", "packages")},
    "Pipfile.lock": IMPORTS | {"Pipfile.lock": '{"_meta": {}, "default": {"gear-box": {}}}'},
    "site-packages": IMPORTS
    | {".venv/pyvenv.cfg": "", ".venv/lib/python3.12/site-packages/gear_box.py": ""},
    "package-lock.json": NODE
    | {"package-lock.json": '{"packages": {"": {}, "node_modules/@gear/box": {}}}'},
    "an old one": NODE | {"package-lock.json": '{"dependencies": {"@gear/box": {}}}'},
    "pnpm 6": NODE | {"pnpm-lock.yaml": "packages:\n\n  /@gear/box@1.0.0:\n    dev: false\n"},
    "pnpm 9": NODE | {"pnpm-lock.yaml": "packages:\n\n  '@gear/box@1.0.0':\n    dev: false\n"},
    "yarn": NODE | {"yarn.lock": '"@gear/box@^1.0.0", "@gear/box@^1.1.0":\n  version "1.1.0"\n'},
    "bun": NODE | {"bun.lock": '{"packages": {"@gear/box": ["@gear/box@1.0.0", "", {},],},}'},
    "node_modules": NODE | {"node_modules/@gear/box/package.json": "{}"},
}


@pytest.mark.parametrize("way", INDIRECT)
def test_what_only_a_lock_file_or_an_environment_supplies_is_shown(ranks, way):
    package = "@gear/box" if "package.json" in INDIRECT[way] else "gear_box"
    assert ranks(INDIRECT[way]) == {package: "shown", "slowlane": "high"}


def needs(listed, code):
    return {"requirements.txt": "\n".join(listed.split()), "a.py": code}


SITE = ".venv/lib/python3.12/site-packages"
TYPES = {"package.json": '{"devDependencies": {"@types/gear": "1"}}'}
RANKS = {
    "what fastapi brings": (needs("fastapi", "import starlette"), "shown"),
    "at two removes": (needs("seaborn", "import numpy"), "shown"),
    "by an extra": (needs("gear[turbo]", "import turbo"), "shown"),
    "what a stranger may bring": (needs("gear", "import requests"), "medium"),
    "what no package here brings": (needs("flask", "import requests"), "high"),
    "a name that is alike": (needs("gearbox-tools-x", "import boxtools"), "medium"),
    "a name within another": (needs("bw-gear-box", "import gear_box"), None),
    "a name in the records": (
        needs("gear", "import cog")
        | {".venv/pyvenv.cfg": "", f"{SITE}/gear-1.dist-info/RECORD": "cog/a.py,,"},
        None,
    ),
    "a guarded one": (
        needs("ruff", "try:\n    import a1\nexcept ImportError:\n    a1 = None"),
        None,
    ),
    "one for some systems": (
        needs("ruff", "import os\nif os.name == 'nt':\n    import a1"),
        "medium",
    ),
    "one in a function": (needs("ruff", "def f():\n    import a1"), "high"),
    "a chore's": (needs("ruff", "") | {"scripts/b.py": "import a1"}, "medium"),
    "one that the program uses": (
        needs("ruff", "import scripts.b") | {"scripts/b.py": "import a1"},
        "high",
    ),
    "another service's": (needs("ruff", "import a1") | {"b/requirements.txt": "a1"}, "medium"),
    "a list of tools": ({"requirements-dev.txt": "ruff", "a.py": "import a1"}, None),
    "settings alone": ({"pyproject.toml": "[tool.ruff]", "a.py": "import a1"}, None),
    "an entry point's group": (
        {
            "setup.py": "import setuptools\n"
            "setuptools.setup(install_requires=[], entry_points={'a1': ['b=a:b']})",
            "a.py": "import a1",
        },
        "high",
    ),
    "a list that is worked out": (
        {
            "setup.py": "import setuptools\nsetuptools.setup(install_requires=f())",
            "a.py": "import a1",
        },
        None,
    ),
    "types for a type": (TYPES | {"a.ts": 'import type { A } from "gear";'}, None),
    "types for a value": (TYPES | {"a.ts": 'import { a } from "gear";\na();'}, "high"),
    "a workspace's root": (
        {
            "package.json": '{"devDependencies": {"gear": "1"}}',
            "b/package.json": '{"name": "b"}',
            "b/a.js": 'require("gear");',
        },
        None,
    ),
    "a mark of the module type": (
        {"package.json": '{"type": "module"}', "a.js": 'import "gear";'},
        None,
    ),
}


@pytest.mark.parametrize("name", RANKS)
def test_the_rank_of_a_package(ranks, name):
    files, wanted = RANKS[name]
    assert list(ranks(files).values()) == ([wanted] if wanted else [])


@pytest.mark.parametrize(
    ("files", "row"),
    [
        ({}, (False, "no manifest lists them")),
        ({"pyproject.toml": "[project"}, (False, "cannot read pyproject.toml")),
        ({"requirements.txt": "-r base.txt"}, (False, "cannot read base.txt")),
        ({"requirements.txt": "gear"}, (True, "requirements.txt")),
    ],
)
def test_the_evidence_says_what_was_read(run, write, files, row):
    write({"a.py": "import gear\nprint(gear)\n", **files})
    found = gated(run)
    rows = [(e["consulted"], e["detail"]) for e in found["evidence"] if e["name"] == "Dependencies"]
    assert rows == [row]
    assert "undeclared-dependency" not in [each["rule"] for each in found["findings"]]


def test_a_kept_reply_does_not_outlive_an_install(ranks):
    assert ranks(NODE)["slowlane"] == "high"
    assert ranks({"node_modules/slowlane/index.js": ""})["slowlane"] == "shown"


WORDS = """[project] [[package]] [options] [tool.poetry] dependencies name packages dynamic
    install_requires = : , [ ] { } " 1 -r setup( ) [] {} "a" "packages": """.split()


@given(st.lists(st.sampled_from([*WORDS, "\n", " "])).map("".join))
def test_no_text_makes_a_reader_fail(text):
    for name in ("pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "environment.yml", "a.txt"):
        assert all(python.manifest_in(text, name).packages)
    locks = [python.lock_in(text, each) for each in ("uv.lock", "Pipfile.lock")]
    locks += (node.lock_in(text, each) for each in node.LOCKS)
    assert all(isinstance(name, str) for each in locks if each for name in each.packages)


def _locked(*names):
    return json.dumps(
        {"packages": {f"node_modules/{e}": {"dependencies": {"a": "1"}} for e in names}}
    )


@pytest.mark.parametrize(("locked", "wanted"), [("@types/gears", {}), ("a", {"gears": "high"})])
def test_the_lock_file_may_supply_types(ranks, locked, wanted):
    manifest = '{"name": "shop", "dependencies": {"a": "1"}}'
    code = 'import { Gear } from "gears";\nexport let gear: Gear;\n'
    assert (
        ranks({"package.json": manifest, "package-lock.json": _locked(locked), "a.ts": code})
        == wanted
    )


@pytest.mark.parametrize(("locked", "wanted"), [("a", "medium"), ("@gears/core", "high")])
def test_a_stale_lock_file_does_not_know_what_a_package_brings(ranks, locked, wanted):
    manifest = '{"name": "shop", "dependencies": {"@gears/core": "1"}}'
    files = {"package.json": manifest, "package-lock.json": _locked(locked)}
    assert ranks({**files, "a.js": 'require("@gears/tools").run();\n'}) == {"@gears/tools": wanted}
