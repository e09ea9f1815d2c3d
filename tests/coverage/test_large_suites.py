"""Set-up is shared among tests, and a large suite is sampled."""

import pytest

from aigi_analyzers.test_reach.interpreter import following
from samples import report

BOX = """\
class Box:
    def __init__(self):
        self.items = []
    def add(self, item):
        if self.items:
            return "more"
        self.items.append(item)
        return "first"
def size(n):
    if n > 9:
        return "big"
    return "small"
"""
HEAD = "import pytest, unittest\nfrom box import *\n"


def reached(test, code=BOX):
    document = report({"box.py": code, "test_box.py": HEAD + test})
    return set(document["sources"][0]["reached_lines"])


def many(count, check, indent="", parameters=""):
    return "".join(
        f"{indent}def test_{n}({parameters}):\n{indent}    assert {check}\n" for n in range(count)
    )


@pytest.mark.parametrize(
    "test",
    [
        "@pytest.fixture\ndef box():\n    return Box()\n" + many(3, "box.add(1)", "", "box"),
        "@pytest.fixture\ndef box():\n    yield Box()\n" + many(3, "box.add(1)", "", "box"),
        "class TestBox(unittest.TestCase):\n    def setUp(self):\n        self.box = Box()\n"
        + many(3, "self.box.add(1)", "    ", "self"),
    ],
    ids=["fixture", "generator", "hook"],
)
def test_what_one_test_does_to_its_set_up_is_not_seen_by_the_next(test):
    assert reached(test) & {6, 8} == {8}


def test_a_later_test_has_the_effects_of_a_shared_fixture():
    test = "@pytest.fixture\ndef box():\n    made = Box()\n    made.add(0)\n    return made\n"
    test += "def test_a(box):\n    assert box\ndef test_b(box):\n    assert box.add(1)\n"
    assert 6 in reached(test)


def test_a_fixture_is_followed_again_for_each_row_that_it_is_given():
    test = "@pytest.fixture\ndef word(n):\n    return size(n)\n"
    test += "@pytest.mark.parametrize('n', [1, 20])\ndef test_a(n, word):\n    assert word\n"
    assert reached(test) >= {11, 12}


def test_long_set_up_leaves_a_large_suite_room_for_its_tests():
    code = BOX + "def warm():\n" + "    size(len([1, 2]))\n" * 200
    test = "@pytest.fixture(autouse=True)\ndef warmed():\n    warm()\n" + many(600, "size(20)")
    assert 11 in reached(test, code)


def test_tests_that_show_nothing_new_are_sampled_but_one_of_a_new_function_is_not(monkeypatch):
    outcome, followed = following.Outcome, []
    monkeypatch.setattr(following, "Outcome", lambda *given: followed.append(1) or outcome(*given))
    assert 8 in reached(many(400, "size(1)") + "def test_last():\n    assert Box().add(1)\n")
    assert len(followed) < 40


def test_copies_of_a_test_reach_no_more_than_it_does():
    code = BOX + "def label(n):\n    if size(n) == 'big':\n        return 1\n    return 2\n"
    assert reached(many(400, "label(1)"), code) == reached(many(1, "label(1)"), code)
