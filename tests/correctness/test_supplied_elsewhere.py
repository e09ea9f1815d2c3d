"""What another file supplies is no fault, in a program of any size. Each has its faulty twin."""

import pytest

PACKAGE = {"package.json": '{"type": "module"}'}
LEVEL = "import logging\nlogging.{} = 5\n".format
SHELF = "export class Shelf {\n  count() {\n    return 1;\n  }\n}\n"
CASES = {
    "gettext": (
        {"a.py": "print(_('a'))\n", "b.py": "import gettext\ngettext.translation('a').install()\n"},
        {"b.py": "import gettext\ngettext.translation('a')\n"},
    ),
    "module's member": (
        {"a.py": "import logging\nprint(logging.ANSWER)\n", "b.py": LEVEL("ANSWER")},
        {"b.py": LEVEL("OTHER")},
    ),
    "page's global": (
        {**PACKAGE, "a.js": "export const a = String(page);\n", "a.ejs": "<script>var page = 1"},
        {"a.ejs": "<script>var other = 1"},
    ),
    "rebound package": (
        {
            "main.py": "from parts import shop\nshop.register()\n",
            "parts/__init__.py": "from .shop import *\n",
            "parts/shop/__init__.py": "import flask\nshop = flask.Blueprint('a', 'a')\n",
        },
        {"parts/__init__.py": ""},
    ),
    "assigned method": (
        {
            **PACKAGE,
            "shelf.js": SHELF,
            "a.js": "import { Shelf } from './shelf.js';\nnew Shelf().sort();\n",
            "b.js": "import { Shelf } from './shelf.js';\nShelf.prototype.sort = () => 1;\n",
        },
        {"b.js": "console.log(1);\n"},
    ),
    "dropped import": (
        {**PACKAGE, "a.ts": "import { Row } from './rows';\nconsole.log(1);\n"},
        {"a.ts": "import { Row } from './rows';\nconsole.log(Row);\n"},
    ),
    "statement tag": (
        {"page.js": "{% if debug %}\nconsole.log(1);\n{% endif %}\n"},
        {"page.js": "if (debug) {\nconsole.log(1);\n"},
    ),
    "value tag": (
        {"templates/page.js": "var id = {{ id|safe }};\n"},
        {"templates/page.js": "var id = ({{ id|safe }};\n"},
    ),
    "adapter": (
        {"requirements.txt": "django-auth-ldap\n", "main.py": "import ldap\nldap.open()\n"},
        {"requirements.txt": "django\n"},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_only_the_faulty_twin_blocks(run, write, case):
    def blocks(files):
        write(files)
        return any(each["blocking"] for each in run("check", "--format", "json").json["findings"])

    assert [blocks(each) for each in CASES[case]] == [False, True]
