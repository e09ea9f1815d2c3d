"""Code that works in a way that one line does not show, each beside its faulty twin."""

import pytest

ROW = "from collections import namedtuple\nRow = namedtuple('Row', 'a b')\n"
PLUGIN = {"plugins/a.py": "def run(x):\n    logger.info(x)\n    return x + 1\n"}
LOADER = "import importlib\ndef load(n, log):\n    made = importlib.import_module(n)\n"
BASE = (
    "import unittest\nclass Base(unittest.TestCase):\n    model = ''\n"
    "    def count(self):\n        return self.model.objects\n"
)
WORKSPACE = {
    "package.json": '{"workspaces": ["packages/*"], "dependencies": {"dayjs": "^1.11.0"}}',
    "a.js": 'import utc from "dayjs/plugin/utc";\nconsole.log(utc);\n',
}
SERVER = {"server.js": "console.log(__dirname);\n"}
SCRIPTS = '{"type": "module", "scripts": {"dev": "node server.js", "build": "esbuild %s"}}'
WORKER = {"package.json": '{"name": "a"}', "w.js": "export const size = 1;\n"}
SETTINGS = {"app.py": "A = 1\n", "disk.py": "import os\nname = os.path.basename(defines['app'])\n"}
SMOKE = {
    "requirements.txt": "flask\n",
    "smoke/__init__.py": "",
    "smoke/helpers_of_smoke.py": "A = 1\n",
    "smoke/load.py": "from helpers_of_smoke import A\nprint(A)\n",
}
RUNNER = "from smoke.load import A\nprint(A)\n"
PACKAGE = {"p/__init__.py": "def go():\n    return jobs.A\n", "p/jobs.py": "A = 1\n"}
KINDS = "from django.db import models\nclass Kind(%s):\n    A = 'a', 'Aa'\n    B = 'b'\n"
USES_KIND = {"b.py": "from a import Kind\nprint(Kind.B.label)\n"}
SAVES = {"a.js": "export const save = (blob) => saveAs(blob);\n"}
NATIVE = {"setup.py": "", "p/__init__.py": "", "a.py": "from p import _blur\nprint(_blur)\n"}
LAID = "from .base import Step\nprint(Step)\n"
GRAFTED = {"core/__init__.py": "", "extra/__init__.py": "from ..base import Step\nprint(Step)\n"}
GRAFT = "from setuptools import setup\nsetup(package_dir={'bot': 'core', '%s': 'extra'})\n"
NAMESAKE = "from portal.pages import Page\nprint(Page)\n"
LEXER = {"src/setup.py": "", "src/shlex.py": "A = 1\n", "setup.py": ""}
LEXER |= {"extra/a.py": "from shlex import split\nprint(split)\n"}
OLD = "#!/usr/bin/env python%s\nprint(unichr(65))\n"
TABLE = "from sqlmodel import SQLModel\nclass Day(%s):\n    on = 'a'\n"
CASES = {
    "translation": (
        {f"{each}.py": "print(_('Open'))\n" for each in "abc"},
        {"a.py": "print(_('Open'))\n", "b.py": "from gettext import gettext as _\n_('Shut')\n"},
    ),
    "extension": (NATIVE | {"p/_blur.c": "int blur;\n"}, NATIVE),
    "overlay": tuple({"setup.py": "", f"{e}/kit/a.py": LAID} for e in ("patches", "app")),
    "graft": tuple(GRAFTED | {"setup.py": GRAFT % e} for e in ("bot.extra", "extra")),
    "inner namesake": tuple(
        {"requirements.txt": "flask\n", f"{e}portal/a.py": NAMESAKE} for e in ("ci/images/", "")
    ),
    "standard namesake": (LEXER | {"src/__init__.py": ""}, LEXER),
    "python 2": ({"a.py": OLD % 2}, {"a.py": OLD % 3}),
    "column": tuple(
        {"a.py": TABLE % e + "print(Day.on.asc())\n"} for e in ("SQLModel, table=True", "")
    ),
    "submodule": (PACKAGE | {"b.py": "from p import go, jobs\nprint(go(), jobs)\n"}, PACKAGE),
    "choices": tuple(
        {"a.py": KINDS % base + "print(Kind.A.value)\n"} for base in ("models.TextChoices", "")
    ),
    "imported choices": tuple(
        USES_KIND | {"a.py": KINDS % base} for base in ("models.TextChoices", "")
    ),
    "global of a package": (SAVES | {"b.js": 'import "file-saver";\n'}, SAVES),
    "settings for a tool": (SETTINGS, SETTINGS | {"app.py": "import disk\nprint(disk.name)\n"}),
    "build script": ({"b.py": "Import('env')\nenv.Append(A=1)\n"}, {"b.py": "env.Append(A=1)\n"}),
    "folder of the runner": (
        SMOKE | {"smoke/run.py": "#!/usr/bin/env python\n" + RUNNER},
        SMOKE | {"smoke/run.py": RUNNER},
    ),
    "defaults": (
        {"a.py": ROW + "Row.__new__.__defaults__ = (1,)\nprint(Row(1))\n"},
        {"a.py": ROW + "print(Row(1))\n"},
    ),
    "builtins stub": (PLUGIN | {"plugins/__builtins__.pyi": "logger: object\n"}, PLUGIN),
    "builtins": (PLUGIN | {"b.py": "import builtins\nbuiltins.logger = print\n"}, PLUGIN),
    "loader": (
        PLUGIN | {"b.py": LOADER + "    setattr(made, 'logger', log)\n"},
        PLUGIN | {"b.py": LOADER + "    made.other = log\n"},
    ),
    "class variable": (
        {"a.py": BASE, "b.py": "import a, db\nclass Tills(a.Base):\n    model = db.Till\n"},
        {"a.py": BASE},
    ),
    "own init": (
        {"p/__init__.py": "V = 1\n", "p/a.py": "from .__init__ import V\nprint(V)\n"},
        {"p/__init__.py": "V = 1\n", "p/a.py": "from .__init__ import W\nprint(W)\n"},
    ),
    "namesake": (
        WORKSPACE | {"packages/dayjs/package.json": '{"name": "dayjs"}'},
        WORKSPACE | {"packages/dayjs/package.json": '{"name": "dayjs", "version": "1.11.0"}'},
    ),
    "query": (
        WORKER | {"a.js": 'import W from "./w.js?worker";\nnew W();\n'},
        WORKER | {"a.js": 'import W from "./w.js";\nnew W();\n'},
    ),
    "bundled": (
        SERVER | {"package.json": SCRIPTS % "server.js --format=cjs"},
        SERVER | {"package.json": SCRIPTS % "server.js --format=esm"},
    ),
    "shell wrapper": (
        {"a.sh": 'load() {\n  source "$HOME/n.sh"\n}\nnvm() {\n  load\n  nvm "$@"\n}\n'},
        {"a.sh": 'nvm() {\n  echo hi\n  nvm "$@"\n}\n'},
    ),
}


@pytest.mark.parametrize("fails", [False, True])
@pytest.mark.parametrize("case", CASES)
def test_only_the_faulty_twin_fails(run, write, case, fails):
    write(CASES[case][fails])
    findings = run("check", ".", "--format", "json").json["findings"]
    assert any(each["will_fail"] for each in findings) == fails


def test_a_heredoc_that_holds_a_fence_is_analysed(run, write):
    write({"a.sh": "echo a\ncat > a.md << 'EOF'\n# Use\n```bash\nls\n```\nEOF\necho b\n"})
    findings = run("check", ".", "--format", "json").json["findings"]
    assert "not-analysed" not in {each["rule"] for each in findings}


def test_an_update_of_an_unset_local_fails_in_an_answer(layer):
    code = "def total(rows):\n    for x in rows:\n        amount += x\n    return amount\n"
    assert layer(f"```python\n{code}```\n", {"a.py": "A = 1\n"})["reason"] == "blocked"
