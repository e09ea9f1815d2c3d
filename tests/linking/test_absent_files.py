"""Imports of files that are not there, and those that only seem to be."""

import json

import pytest

from samples import gated

RULES = ("unresolved-import", "undeclared-dependency", "missing-export", "broken-import-cycle")
PYTHON = {"pyproject.toml": '[project]\nname = "shop"\ndependencies = ["alembic", "redis"]\n'}
NODE = {"package.json": '{"name": "shop", "dependencies": {"react": "19.0.0"}}'}
TOTAL, EXPORTS = "def total():\n    return 1\n", "export const total = () => 1;\n"
SHOP = PYTHON | {"shop/__init__.py": "", "shop/till.py": TOTAL}


def uses(module):
    return f'import {{ total }} from "{module}";\nconsole.log(total);\n'


def options(**given):
    return json.dumps({"compilerOptions": given})


def member(**keys):
    return {
        "package.json": '{"workspaces": ["packages/*"]}',
        "packages/web/package.json": '{"dependencies": {"@shop/till": "1.0.0"}}',
        "packages/till/package.json": json.dumps({"name": "@shop/till", **keys}),
    }


@pytest.fixture
def found(run, write):
    def found(files, *words):
        write(files)
        findings = gated(run, *words)["findings"]
        return [
            (each["rule"], "fails" if each["will_fail"] else each["severity"])
            for each in findings
            if each["rule"] in RULES
        ]

    return found


PATHS = {"@/*": ["./src/*"]}
# The files around, the importer, how it spells the module, and the file that this means.
LAYOUTS = {
    "beside": (NODE, "a.js", "./till", "till.js"),
    "js for ts": (NODE, "a.ts", "./till.js", "till.ts"),
    "an index": (NODE, "a.ts", "./till", "till/index.tsx"),
    "an index beside a namesake": (
        NODE | {"s.ts": "export const a = 1;"},
        "s/a.ts",
        "./index.js",
        "s/index.ts",
    ),
    "a folder": (NODE | {"s.ts": "export const a = 1;"}, "s/a.ts", ".", "s/index.ts"),
    "a name with a dot": (NODE, "a.ts", "./till.service", "till.service.ts"),
    "paths": (NODE | {"tsconfig.json": options(paths=PATHS)}, "src/a.ts", "@/till", "src/till.ts"),
    "paths like a scope": (
        NODE | {"jsconfig.json": options(baseUrl="src", paths={"@lib/*": ["lib/*"]})},
        "src/a.js",
        "@lib/till",
        "src/lib/till.js",
    ),
    "baseUrl": (
        NODE | {"tsconfig.json": options(baseUrl="src"), "src/lib/other.ts": EXPORTS},
        "src/a.ts",
        "lib/till",
        "src/lib/till.ts",
    ),
    "extends, with comments": (
        NODE
        | {
            "base.json": options(paths=PATHS),
            "web/tsconfig.json": '{/* a */ "extends": "../base",}',
        },
        "web/a.ts",
        "@/till",
        "src/till.ts",
    ),
    "a reference": (
        NODE
        | {
            "tsconfig.json": '{"references": [{"path": "./app.json"}]}',
            "app.json": options(paths=PATHS),
        },
        "src/a.ts",
        "@/till",
        "src/till.ts",
    ),
    "rootDirs": (
        NODE | {"tsconfig.json": options(rootDirs=["a", "b"])},
        "a/a.ts",
        "./till",
        "b/till.ts",
    ),
    "an imports map": (
        {"package.json": '{"name": "a", "imports": {"#lib/*": {"default": "./lib/*.js"}}}'},
        "a.js",
        "#lib/till",
        "lib/till.js",
    ),
    "a workspace": (
        member(main="till.ts"),
        "packages/web/a.ts",
        "@shop/till",
        "packages/till/till.ts",
    ),
    "a file of one": (member(), "packages/web/a.ts", "@shop/till/sums", "packages/till/sums.ts"),
    "an exports map": (
        member(exports={"./*": "./src/*.ts"}),
        "packages/web/a.ts",
        "@shop/till/sums",
        "packages/till/src/sums.ts",
    ),
    "SvelteKit": (
        NODE | {"svelte.config.js": "export default {};"},
        "src/a.js",
        "$lib/till",
        "src/lib/till.js",
    ),
    "Deno": (
        {"deno.json": '{"imports": {"lib/": "./code/"}}'},
        "a.ts",
        "lib/till.ts",
        "code/till.ts",
    ),
    "a package": (SHOP, "shop/a.py", "shop.sums", "shop/sums.py"),
    "relative": (SHOP, "shop/web/a.py", "..sums", "shop/sums.py"),
    "src": (PYTHON | {"src/shop/__init__.py": ""}, "tools/a.py", "shop.sums", "src/shop/sums.py"),
    "a namespace package": (PYTHON | {"parts/b.py": ""}, "a.py", "parts.sums", "parts/sums.py"),
    "a member of a workspace": (
        {
            "pyproject.toml": '[project]\nname = "all"\ndependencies = ["till"]\n',
            "libs/till/pyproject.toml": '[project]\nname = "till"\n',
            "libs/till/src/till/__init__.py": "",
        },
        "a.py",
        "till.sums",
        "libs/till/src/till/sums.py",
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_rename_and_a_deletion_are_seen_through_a_layout(found, tmp_path, layout):
    around, importer, module, home = LAYOUTS[layout]
    is_python = importer.endswith(".py")
    importing = f"from {module} import total\nprint(total)\n" if is_python else uses(module)
    text = TOTAL if is_python else EXPORTS
    assert found(around | {importer: importing, home: text}) == []
    assert found({home: text.replace("total", "other")}) == [("missing-export", "fails")]
    (tmp_path / home).unlink()
    assert found({}) == [("unresolved-import", "fails")]


SOUND_PYTHON = {
    "guarded": "try:\n    from .local import *\nexcept ImportError:\n    pass\n",
    "probed": "import os\nif os.path.exists('local.py'):\n    import shop.local\n",
    "ignored": "from .secrets import KEY\nimport private\n",
    "generated": "from ._version import version\nfrom . import till_pb2\n",
    "from a pattern": "from .settings import DEBUG\n",
    "compiled": "from .fast import add\nfrom .quick import add2\nfrom .typed import add3\n",
    "a library like a folder": "from alembic import op\nfrom alembic.config import Config\n",
    "built": "from ._core import add\n",
    "on the search path": "import helper\n",
    "made as it runs": "from shop.moves.http import client\n",
    "standard": "import os.path, xml.etree.ElementTree, importlib.resources.abc, distutils.core\n",
}
AROUND_PYTHON = SHOP | {
    ".gitignore": "secrets.py\n/private/\n*.so\n",
    "shop/settings.example.py": "",
    "Cargo.toml": '[lib]\nname = "_core"\n',
    "shop/fast.pyx": "",
    "shop/quick.cp312-win_amd64.pyd": "",
    "shop/typed.pyi": "",
    "shop/moves.py": "import sys\nsys.modules[__name__ + '.http'] = sys\n",
    "alembic/env.py": "",
    "tools/helper.py": "",
}
SOUND_SCRIPTS = [
    'try { require("./local"); } catch { console.log(1); }',
    'import("./local.js").catch(console.log);',
    'import(/* webpackIgnore: true */ "./served.js");',
    *map(
        'import a from "{}"; console.log(a);'.format,
        """./secrets ./logo.svg?raw ./Button ./data ./icon.png ./dist/out.js ./__generated__/types
        ./routeTree.gen ./$types virtual:pwa node:test https://example.com/a.js npm:chalk ~icons/a
        /served.js ../outside.js raw-loader!./absent.txt parts/till @/absent ./shape react/jsx
        ./linked/till mapped""".split(),
    ),
]
AROUND_SCRIPTS = NODE | {
    ".gitignore": "secrets.json\n",
    "vite.config.js": 'export default { resolve: { alias: { parts: "/src/parts" } } };',
    "index.html": '<script type="importmap">{"imports": {"mapped": "/a.js"}}</script>',
    "shape.d.ts": "",
    **dict.fromkeys(["logo.svg", "Button.ios.js", "icon@2x.png"], ""),
    "data.json": "{}",
}


def test_python_that_only_seems_to_lack_a_module(found):
    files = {f"shop/a{n}.py": each for n, each in enumerate(SOUND_PYTHON.values())}
    assert found(AROUND_PYTHON | files) == []


def test_scripts_that_only_seem_to_lack_a_file(found, tmp_path):
    (tmp_path / "linked").symlink_to(tmp_path.parent)
    files = {f"a{n}.js": each for n, each in enumerate(SOUND_SCRIPTS)}
    assert found(AROUND_SCRIPTS | files) == []


ABSENT, BLOCKS = ("unresolved-import", "fails"), ("unresolved-import", "high")
GO = {"go.mod": "module example.com/shop\n\nrequire github.com/pkg/errors v0.9.1\n"}
JAVA = {
    "pom.xml": "<project/>",
    "com/shop/till/Till.java": "package com.shop.till;\npublic class Till {}",
}
RUST = {"Cargo.toml": "", "src/till.rs": "mod sums;", "src/till/sums.rs": ""}
RANKS = {
    "a module of a package": (
        SHOP | {"a.py": "from shop import sums"},
        ("missing-export", "fails"),
    ),
    "a name of a package that imports from itself": (
        SHOP | {"shop/__init__.py": "from shop import till", "a.py": "from shop import db"},
        ("missing-export", "fails"),
    ),
    "one of a module that sets attributes": (
        {"b.py": "def put(a):\n    setattr(a, 'c', 1)\n", "a.py": "from b import c"},
        ("missing-export", "fails"),
    ),
    "one that a module sets on itself": (
        {
            "b.py": "import sys\ndef put():\n    setattr(sys.modules[__name__], 'c', 1)\nput()",
            "a.py": "from b import c",
        },
        None,
    ),
    "a static file of another part": (
        NODE | {"a/static/a.js": uses("./till.js"), "b/static/till.js": EXPORTS},
        None,
    ),
    "an alias of an inner package": (
        {
            "tsconfig.json": options(paths=PATHS),
            "phone/package.json": "{}",
            "phone/a.js": uses("@/till"),
            "phone/till.js": EXPORTS,
        },
        None,
    ),
    "one of a folder": (PYTHON | {"p/b.py": "from . import c"}, ABSENT),
    "one in a function": (SHOP | {"a.py": "def f():\n    import shop.sums\n"}, ABSENT),
    "Python's case": (SHOP | {"a.py": "import shop.Till"}, ABSENT),
    "a standard one": ({"a.py": "from concurrent.pool import Pool"}, ABSENT),
    "one under a plain module": (PYTHON | {"a.py": "import datetime.datetime"}, ABSENT),
    "the project's namesake of one": ({"a.py": "import email.a", "email/a.py": ""}, None),
    "one for types": (
        SHOP | {"a.py": "import typing\nif typing.TYPE_CHECKING:\n    import shop.sums\n"},
        BLOCKS,
    ),
    "an asset": (NODE | {"a.js": 'import "./a.css?inline";'}, ABSENT),
    "a file with only its test left": (
        NODE | {"a.js": uses("./b"), "b.test.js": "", "b.css": ""},
        ABSENT,
    ),
    "another case": (NODE | {"a.js": uses("./Till"), "till.js": EXPORTS}, BLOCKS),
    "a type": (NODE | {"a.ts": 'import type { A } from "./b";\nlet a: A;'}, BLOCKS),
    "a name that is only a type": (NODE | {"a.ts": 'import { A } from "./b";\nlet a: A;'}, BLOCKS),
    "a type that is not exported": (
        NODE | {"a.ts": 'import { A } from "./b";\nlet a: A;', "b.ts": EXPORTS},
        ("missing-export", "medium"),
    ),
    "a component that markup uses": (
        NODE | {"a.vue": '<script setup lang="ts">\nimport B from "./B.vue";\n</script>'},
        ABSENT,
    ),
    "built from src": (
        member(main="dist/index.js")
        | {
            "packages/till/src/index.ts": "export const a = 1;",
            "packages/web/a.ts": uses("@shop/till"),
        },
        ("missing-export", "fails"),
    ),
    "a loose script": ({"a.js": uses("./b.js")}, None),
    "a loose module": ({"a.py": "from .b import c"}, None),
    "a template": (NODE | {"templates/a.js": uses("./b.js")}, ("unresolved-import", "low")),
    "one that the program imports": (
        NODE | {"templates/a.js": uses("./b.js"), "a.js": 'import "./templates/a.js";'},
        ABSENT,
    ),
    "Go: a package": (GO | {"a.go": 'package main\nimport _ "example.com/shop/till"'}, ABSENT),
    "Go: a module": (
        GO | {"a.go": 'package main\nimport _ "example.org/a/b"'},
        ("undeclared-dependency", "high"),
    ),
    "Go: a required one": (GO | {"a.go": 'package main\nimport _ "github.com/pkg/errors/x"'}, None),
    "Go: one that starts as its own does": (
        {
            "go.mod": "module a.io/b/v2\n\nrequire a.io/b v1.0.0\n",
            "a.go": 'package main\nimport _ "a.io/b/c"',
        },
        None,
    ),
    "Java: a class": (
        JAVA | {"com/shop/A.java": "package com.shop;\nimport com.shop.till.Sum;\nclass A {}"},
        ABSENT,
    ),
    "Java: a generated one": (
        JAVA | {"com/shop/A.java": "package com.shop;\nimport com.shop.till.QTill;\nclass A {}"},
        None,
    ),
    "Java: a library's": (
        JAVA | {"com/shop/A.java": "package com.shop;\nimport com.shop.lib.Sum;\nclass A {}"},
        None,
    ),
    "Rust: a module": (RUST | {"src/main.rs": "mod till;\nmod cart;"}, ABSENT),
    "Rust: one elsewhere": (
        RUST | {"src/main.rs": '#[path = "till.rs"]\nmod cart;\nextern crate a;'},
        None,
    ),
    "C: a header": (
        {"Makefile": "", "src/a.c": '#include "../inc/a.h"\n#include "zlib.h"\n'},
        BLOCKS,
    ),
}


@pytest.mark.parametrize("name", RANKS)
def test_the_rank_of_what_is_absent(found, name):
    files, wanted = RANKS[name]
    assert found(files) == ([wanted] if wanted else [])


@pytest.mark.parametrize(
    ("test", "wanted"), [('typeof exports == "object"', []), ("process.env.TILL", [ABSENT])]
)
def test_a_browser_never_takes_the_branch_for_a_loader(found, test, wanted):
    script = f'console.log({test} ? require("./till") : window.till);\n'
    assert found(NODE | {"a.js": script}) == wanted


def test_a_file_that_is_not_scored_is_still_there(found):
    assert found(SHOP | {"shop/a.py": "from .till import total"}, "shop/a.py") == []
    assert found({"shop/a.py": "from .sums import total"}, "shop/a.py") == [ABSENT]


def test_one_absent_file_is_one_finding(found):
    assert found(NODE | {"a.js": uses("./till"), "b/c.js": uses("../till")}) == [ABSENT]


BROKEN = ("broken-import-cycle", "fails")
MAIN = 'if __name__ == "__main__":\n    print(1)\n'
BASE = 'import { Cart } from "./cart.js";\nexport class Base { make() { return new Cart(); } }\n'
CART = {
    "base.js": BASE,
    "cart.js": 'import { Base } from "./base.js";\nexport class Cart extends Base {}\n',
}
CYCLES = {
    "from either side": (
        {"a.py": "from b import B\nA = 1", "b.py": "from a import A\nB = 1"},
        BROKEN,
    ),
    "of three": (
        {
            "a.py": "from b import B\nA = 1",
            "b.py": "from c import C\nB = 1",
            "c.py": "from a import A\nC = 1",
        },
        BROKEN,
    ),
    "by attributes": ({"a.py": "import b\nA = b.B", "b.py": "import a\nB = a.A"}, BROKEN),
    "through a package": (
        {
            "p/__init__.py": "from .views import show\napp = 1",
            "p/views.py": "from p import app\nshow = 1",
        },
        BROKEN,
    ),
    "with the import last": (
        {
            "p/__init__.py": "app = 1\nfrom .views import show",
            "p/views.py": "from p import app\nshow = 1",
        },
        None,
    ),
    "of whole modules": (
        {"p/__init__.py": "", "p/a.py": "from . import b", "p/b.py": "from . import a"},
        None,
    ),
    "in a function": (
        {"a.py": "from b import B\nA = 1", "b.py": "def B():\n    from a import A"},
        None,
    ),
    "from one side": ({"a.py": "db = 1\nfrom b import B", "b.py": "from a import db\nB = 1"}, None),
    "from a script's side": (
        {"a.py": f"db = 1\nfrom b import B\n{MAIN}", "b.py": "from a import db\nB = 1"},
        BROKEN,
    ),
    "constants": (
        {
            "a.js": 'import { b } from "./b.js";\nexport const a = b + 1;',
            "b.js": 'import { a } from "./a.js";\nexport const b = a + 1;',
        },
        BROKEN,
    ),
    "hoisted functions": (
        {
            "a.js": 'import { b } from "./b.js";\nexport function a() {}\nb();',
            "b.js": 'import { a } from "./a.js";\nexport function b() {}\na();',
        },
        None,
    ),
    "a base class that comes late": (CART | {"main.js": 'import "./base.js";'}, BROKEN),
    "one that comes in time": (CART | {"main.js": 'import "./cart.js";'}, None),
}


@pytest.mark.parametrize("name", CYCLES)
def test_a_cycle(found, name):
    files, wanted = CYCLES[name]
    assert found(files) == ([wanted] if wanted else [])


@pytest.mark.parametrize(
    ("readme", "fails"),
    [("Create `config.js` with your port.", False), ("The port is in `config.js`.", True)],
)
def test_settings_that_the_operator_is_told_to_write(run, write, readme, fails):
    code = 'console.log(require("./config").port);\n'
    write({"package.json": "{}", "README.md": readme, "server.js": code})
    assert run("check").code == fails


def test_the_names_that_one_import_of_an_application_misses_are_one_finding(run, write):
    main = 'import { a, b, c } from "./ids.js";\nconsole.log(a, b, c);\n'
    write({"package.json": "{}", "main.js": main, "ids.js": "export const d = 1;\n"})
    write({f"part{n}.js": f"export const size = (a) => a.length + {n};\n" for n in range(40)})
    found = run("check", "--format", "json").json["findings"]
    assert [each["rule"] for each in found].count("missing-export") == 1


@pytest.mark.parametrize(("package", "code"), [("app", 1), ("celery", 0)])
def test_a_package_lacks_its_own_module_unless_a_library_is_called_so(run, write, package, code):
    write(
        {
            "pyproject.toml": "[project]\nname = 'a'\ndependencies = ['celery', 'apprise']\n",
            f"back/{package}/__init__.py": "",
            f"back/{package}/main.py": f"from {package}.schedules import daily\ndaily()\n",
        }
    )
    assert run("check").code == code
