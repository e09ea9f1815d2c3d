"""Code that the owner neither runs nor maintains costs nothing, until something uses it."""

import shutil

import pytest

APPLICATION = "import sys\n" + "".join(
    f"def step_{n}(a):\n    if a > {n}:\n        a = a.part_{n}(a)\n    return a * {n}\n"
    f"print(step_{n}(sys.stdin))\n"
    for n in range(150)
)
FAULTY = "def load():\n    return missing\nload()\n"
SCRIPT = "function show(a) {\n  return eval(a);\n}\n"
PADDING = "var a = 1;\n" * 1_000


def blocks(run, write, files):
    write({"pyproject.toml": "[project]\nname = 'a'\n", "steps.py": APPLICATION, **files})
    return run("check").code == 1


@pytest.mark.parametrize("path", ["archive/job.py", "scripts/old/job.py", "a/_backup/job.py"])
def test_an_archive_counts_once_it_is_started(run, write, path):
    assert not blocks(run, write, {path: FAULTY})
    assert blocks(run, write, {"run.sh": f"python {path}\n"})


def test_a_superseded_file_counts_once_it_is_imported(run, write):
    assert not blocks(run, write, {"job_old.py": FAULTY, "job.py": "def load():\n    return 1\n"})
    assert blocks(run, write, {"main.py": "import job_old\njob_old.load()\n"})


@pytest.mark.parametrize("path", ["backups/may/shop/job.py", "shop_old/job.py", "shop copy/job.py"])
def test_a_copy_in_a_backup_folder_counts_once_the_original_is_gone(run, write, tmp_path, path):
    files = {"shop/job.py": "def load():\n    return 1\n", "run.sh": "python shop/job.py\n"}
    assert not blocks(run, write, {path: FAULTY, **files})
    shutil.rmtree(tmp_path / "shop")
    assert blocks(run, write, {"run.sh": "true\n"})


def test_a_module_that_only_unused_ones_load_counts_once_they_are_used(run, write):
    files = {
        "package.json": '{"type": "module"}',
        "web/chat/index.js": 'export { talk } from "./rooms.js";\n',
        "web/chat/rooms.js": "export function talk() {\n  return missing();\n}\n",
        "web/rooms.js": "export const size = 2;\n",
        "web/main.js": 'import { size } from "./rooms.js";\nconsole.log(size);\n',
    }
    assert not blocks(run, write, files)
    assert blocks(run, write, {"web/app.js": 'import { talk } from "./chat/index.js";\ntalk();\n'})


@pytest.mark.parametrize(("routed", "is_blocked"), [("abcdef", False), ("", True)])
def test_a_page_is_unused_only_if_its_neighbours_are_imported(run, write, routed, is_blocked):
    pages = {f"src/pages/{name}.js": "export default function () {}\n" for name in "abcdef"}
    routes = "".join(f'import {name} from "./pages/{name}.js";\n' for name in routed)
    broken = {"src/pages/join.js": "export default function () {\n  return missing();\n}\n"}
    assert blocks(run, write, {**pages, **broken, "src/main.js": routes}) == is_blocked


def test_a_name_after_a_return_is_never_looked_up(run, write):
    assert not blocks(
        run, write, {"main.py": "def load():\n    return 1\n    print(missing)\nload()\n"}
    )


def test_a_superseded_file_need_not_parse(run, write):
    assert blocks(run, write, {"job_broken.py": "def (:\n"})
    assert not blocks(run, write, {"job.py": "def load():\n    return 1\n"})


def test_a_component_counts_once_it_is_imported(run, write):
    card = "export function Card() {\n  return <p>{missing()}</p>;\n}\n"
    assert not blocks(run, write, {"src/components/cards/Card.jsx": card})
    main = 'import { Card } from "./components/cards/Card.jsx";\nCard();\n'
    assert blocks(run, write, {"src/main.jsx": main})


def test_an_older_folder_need_not_share_its_files(run, write):
    assert blocks(run, write, {"client-old/job.py": FAULTY})
    assert not blocks(run, write, {"client/view.py": "print(1)\n"})


def test_a_backup_script_is_no_copy(run, write):
    assert blocks(run, write, {"db_backup.py": FAULTY, "db.py": "def connect():\n    return 1\n"})


def test_only_test_data_may_be_broken_on_purpose(run, write):
    assert not blocks(run, write, {"tests/data/invalid.py": "def (:\n"})
    assert not blocks(run, write, {"judgetestsuite/compile-fail.py": "def (:\n"})
    assert not blocks(run, write, {"tests/code/slow.py": "def (:\n"})
    assert blocks(run, write, {"tests/test_invalid.py": "def (:\n"})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.js", f"/******/ function __webpack_require__(id) {{}}\n{PADDING}{SCRIPT}"),
        ("a.js", f"// EMSCRIPTEN_START_FUNCS\n{PADDING}{SCRIPT}"),
        ("a.pkgd.js", SCRIPT),
        ("a.html", f"<!-- saved from url=(0014)about:internet -->\n<script>{SCRIPT}</script>"),
        ("static/js/libs/viewer.js", SCRIPT),
    ],
    ids=range(5),
)
def test_builds_and_downloads_are_left_out(run, write, path, text):
    downloads = {f"static/js/libs/{name}.min.js": SCRIPT for name in "abc"}
    write({path: text, "b.py": "print(1)\n", **downloads})
    assert f"{path}: skipped" in run("check", "--all").out
