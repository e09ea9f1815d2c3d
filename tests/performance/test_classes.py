"""What moves a time or space class and what does not, and how classes are reported."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aigi_scorer.pipeline.checking import check_texts
from aigi_scorer.settings import Settings
from samples import SLOW, block, report
from wants import cases


def classes_of(jobs):
    cards = check_texts(jobs, Settings())
    return [card.classes.of_sources(range(len(card.program.members))) for card in cards]


def test_names_and_comments_do_not_move_a_class():
    def disguised(file, code):
        names = dict.fromkeys(
            re.findall(r"\b(?:seen|memo|stack|heap|queue|mid|graph|used)\b", code)
        )
        for number, name in enumerate(names):
            code = re.sub(rf"\b{name}\b", f"v{number}", code)
        return {file: f"{'#' if file.endswith('.py') else '//'} O(1)\n{code}"}

    programs = [each for case in cases("big_o/*/*") for each in case.files.items()]
    plain = classes_of([{file: code} for file, code in programs])
    hidden = classes_of([disguised(file, code) for file, code in programs])
    assert [each["time_complexity"] for each in hidden] == [
        each["time_complexity"] for each in plain
    ]


def test_the_derivation_points_into_the_users_file():
    function = report("Here it is.\n\n" + block(SLOW), "a.md")["sources"][0]["functions"][0]
    assert function["time_complexity"] == "O(n^2)"
    assert function["time_derivation"] == (
        "loop over `rows` (line 6) x search of the list `seen` (line 7)"
    )
    assert function["space_derivation"] == "loop over `rows`, adding to `seen` (line 6)"


def test_an_unknown_class_has_a_reason_and_reaches_its_callers():
    code = (
        "def wait(job):\n    while job.busy():\n        job.poke()\ndef run(job):\n    wait(job)\n"
    )
    source = report(code)["sources"][0]
    for each in (source, *source["functions"]):
        assert (each["time_complexity"], each["time_derivation"]) == (None, None)
        assert "(line 2)" in each["unmeasured"]["time_complexity"]


RANK = "def rank(a, x):\n    return sum(y < x for y in a)\n"
METHOD = "class R:\n    def of(self, a, x):\n        return sum(y < x for y in a)\n"
SCRIPT = "function rank(a, x) { return a.filter((y) => y < x).length; }\n"
MAPS = "export const f = (a) => a.map((x) => rank(a, x));\n"
LISTS = "def f(a):\n    return [{}(a, x) for x in a]\n"


@pytest.mark.parametrize(
    "files",
    [
        {"main.py": "from lib.ranks import rank\n" + LISTS.format("rank"), "lib/ranks.py": RANK},
        {"main.py": "import ranks\n" + LISTS.format("ranks.R().of"), "ranks.py": METHOD},
        {"main.js": 'import { rank } from "./ranks.js";\n' + MAPS, "ranks.js": "export " + SCRIPT},
        {"main.js": 'import rank from "./ranks";\n' + MAPS, "ranks.js": "export default " + SCRIPT},
    ],
    ids=["function", "method", "named", "default"],
)
def test_a_callee_in_another_file_is_included(files):
    main = next(each for each in report(files)["sources"] if each["path"].startswith("main"))
    assert main["time_complexity"] == "O(n^2)"
    assert re.search(r"\((lib/)?ranks\.\w+, line \d\)", main["time_derivation"])


def test_recursion_through_two_files_is_unknown():
    files = {
        "a.py": "import b\ndef f(n):\n    return b.g(n - 1) + b.g(n - 2) if n > 0 else 1\n",
        "b.py": "import a\ndef g(n):\n    return a.f(n)\n",
    }
    assert [each["time_complexity"] for each in report(files)["sources"]] == [None, None]


FORMS = (
    "for v{0} in items:\n{1}    {2}",
    "for v{0} in range(len(items)):\n{1}    {2}",
    "v{0} = 0\n{1}while v{0} < len(items):\n{1}    v{0} += 1\n{1}    {2}",
)


@settings(max_examples=20)
@given(st.lists(st.tuples(st.sampled_from(FORMS), st.booleans()), min_size=2, max_size=4))
def test_nesting_multiplies_in_any_form_and_through_helpers(levels):
    helpers, body = [], "print(items)"
    for number, (form, in_helper) in enumerate(levels):
        body = form.format(number, "", body.replace("\n", "\n    "))
        if in_helper:
            helpers.append(f"def h{number}(items):\n    " + body.replace("\n", "\n    "))
            body = f"h{number}(items)"
    code = "\n".join([*helpers, "def f(items):\n    " + body.replace("\n", "\n    ")])
    assert classes_of([{"a.py": code + "\n"}])[0]["time_complexity"] == f"O(n^{len(levels)})"


@pytest.mark.parametrize(
    "code",
    [
        "def f0(a):\n    return sum(a)\n"
        + "".join(f"def f{i + 1}(a):\n    return f{i}(a) + f{i}(a)\n" for i in range(150)),
        "def f(v0):\n"
        + "".join(f"    v{i + 1} = v{i} * v{i}\n" for i in range(150))
        + "    return [0] * v150\n",
        "def f(a, b):\n    while a:\n        a, b = b + [a], a + [b]\n        a.append(a)\n",
    ],
    ids=["calls", "products", "cycle"],
)
def test_long_and_circular_chains_are_analysed(code):
    assert report(code)["status"] == "scored"
