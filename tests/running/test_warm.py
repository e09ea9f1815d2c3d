"""After any edits, a run with a warm cache says what one with no cache says."""

import re
from random import Random

import pytest

from aigi_analyzers.typecheck.project.unfollowed import Unfollowed

MODELS = """\
class Order:
    def __init__(self, customer, amount):
        self.customer = customer
        self.amount = amount

    def describe(self):
        return f"{self.customer}: {self.amount}"

    async def confirm(self):
        return self.amount > 0


class Refund(Order):
    def describe(self):
        return "refund"
"""
STORE = """\
import os
import shlex

from shop.models import Order

RATE = 3


def quoted(text):
    text = shlex.quote(text)
    return text


def archive(name):
    os.system("tar cf " + quoted(name))


def place(customer, amount) -> Order:
    order = Order(customer, amount * RATE)
    return order
"""
VIEWS = """\
from flask import request

from shop import store
from shop.models import Order, Refund


def buy():
    customer = request.args["customer"]
    store.archive(customer)
    return store.place(customer, 2).describe()


def label(order):
    return order.custommer


async def settle(order: Order):
    return order.confirm()


def undo(customer):
    return Refund(customer, 1).amount
"""
TESTS = """\
from shop.store import place


def test_place():
    assert place("ann", 2).amount == 6
"""
PROJECT = {
    "requirements.txt": "flask\npytest\n",
    "shop/__init__.py": "",
    "shop/models.py": MODELS,
    "shop/store.py": STORE,
    "shop/views.py": VIEWS,
    "tests/test_store.py": TESTS,
}
WORDS = sorted({*re.findall(r"(?:def |class |\.)(\w+)", MODELS + STORE + VIEWS)})
STEPS = 15


def edited(text, random):
    lines = text.splitlines(keepends=True) or [""]
    at, word, other = random.randrange(len(lines)), *random.sample(WORDS, 2)
    before, after = "".join(lines[:at]), "".join(lines[at:])
    own = random.choice([each for each in WORDS if each in text] or WORDS)
    return random.choice(
        [
            before + after.removeprefix(lines[at]),
            f"{before}\n{after}",
            before + after.replace(own, word, 1),
            text.replace(own, own + own[-1]),
            text.replace("async ", "", 1),
            f"{text}\n\ndef {word}(order):\n    return order.{other}\n",
            f"{text}\n\nclass Extra:\n    {word} = 1\n",
        ]
    )


@pytest.mark.parametrize(
    ("name", "old", "new", "gone"),
    [
        ("shop/store.py", "return text", "return text or 'custommer'", "custommer"),
        ("shop/models.py", "self.customer", "self.buyer", "custommer"),
        ("shop/models.py", "async def", "def", "never runs"),
        ("shop/store.py", "RATE = 3", "RATE = 3  # await await settle()", "never runs"),
    ],
)
def test_an_edit_clears_a_slip_in_another_file(run, write, name, old, new, gone):
    write(PROJECT)
    assert gone in run("check", "--all").out
    write({name: PROJECT[name].replace(old, new)})
    assert gone not in run("check", "--all").out


def test_other_files_are_not_searched_for_slips_after_an_ordinary_edit(run, write, monkeypatch):
    searched, real = [], Unfollowed.findings
    write(PROJECT)
    run("check")
    monkeypatch.setattr(
        Unfollowed, "findings", lambda *given: searched.append(given[1]) or real(*given)
    )
    write({"shop/store.py": STORE.replace("tar cf", "tar czf") + "\n\ndef rate():\n    return 3\n"})
    assert "custommer" in run("check", "--all").out
    assert searched == ["shop/store.py"]


@pytest.mark.parametrize("seed", range(3))
def test_a_warm_run_gives_the_bytes_of_a_cold_one(run, write, seed):
    random, files, reports = Random(seed), dict(PROJECT), set()
    folder, words = write(files), ("check", "--all", "--format", "json")
    run(*words)
    for _ in range(STEPS):
        name = random.choice([each for each in PROJECT if each.endswith(".py")])
        how = random.random()
        if name not in files or how < 0.2:
            files[name] = PROJECT[name]
        elif how < 0.3:
            del files[name]
            (folder / name).unlink()
        else:
            files[name] = edited(files[name], random)
        write(files)
        warm = run(*words)
        assert warm == run(*words, "--no-cache")
        reports.add(str([each["message"] for each in warm.json["findings"]]))
    assert len(reports) > 2
