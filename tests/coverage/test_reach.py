"""Which lines tests are estimated to run. In each sample, `+` marks one that runs and `-` not."""

import re
from textwrap import dedent

import pytest

from samples import block, report

PYTHON = {
    "constants pick branches": (
        """
        def grade(score, strict=False):
            if score is None:
                return "none"  # -
            elif score > 90 and not strict:
                return "A"  # +
            for step in []:
                score += step  # -
            return "B"  # -
        """,
        "def test_a():\n    assert grade(95) == 'A'\n",
    ),
    "fixtures, constructors and properties": (
        """
        class Base:
            def __init__(self, size):
                self.size = size  # +
        class Box(Base):
            def __init__(self, size):
                super().__init__(size * 2)  # +
            @property
            def label(self):
                if self.size > 3:
                    return "big"  # +
                return "small"  # -
            def __len__(self):
                return self.size  # +
            def close(self):
                self.size = 0  # +
        class Bag:
            def label(self):
                return "bag"  # -
        """,
        """
        @pytest.fixture
        def box():
            made = Box(2)
            yield made
            made.close()
        def test_a(box):
            assert box.label == "big" and len(box) == 4
        """,
    ),
    "lambdas": (
        """
        def apply(change, value):
            if change(value) > 3:
                return "big"  # +
            return "small"  # -
        """,
        "def test_a():\n    assert apply(lambda n: n * 2, 2) == 'big'\n",
    ),
    "rows": (
        """
        def sign(n):
            if n < 0:
                return -1  # +
            if n == 0:
                return 0  # -
            return 1  # +
        """,
        """
        @pytest.mark.parametrize("n, want", [(-4, -1), pytest.param(3, 1)])
        def test_a(n, want):
            assert sign(n) == want
        @pytest.mark.skip
        def test_b():
            assert sign(0) == 0
        """,
    ),
    "patches stop calls and give results": (
        """
        import requests
        def load(url):
            return requests.get(url).json()  # -
        def status(url):
            try:
                return "up" if load(url)["ok"] else down()  # +
            except KeyError:
                return "odd"  # +
            except OSError:
                return "lost"  # -
        def down():
            return "down"  # +
        """,
        """
        @patch("app.load", return_value={"ok": False})
        def test_a(load):
            assert status("u") == "down"
        def test_b():
            with patch("app.load") as load:
                load.side_effect = KeyError
                assert status("u") == "odd"
        """,
    ),
    "unittest": (
        """
        class Stack:
            def __init__(self):
                self.items = []  # +
            def push(self, item):
                self.items.append(item)  # +
            def pop(self):
                if not self.items:
                    raise IndexError(  # +
                        "empty"  # +
                    )
                return self.items.pop()  # -
        """,
        """
        import unittest
        class StackTest(unittest.TestCase):
            def setUp(self):
                self.stack = Stack()
            def test_push(self):
                self.stack.push(1)
                self.assertEqual(self.stack.items, [1])
            def test_empty(self):
                self.assertRaises(IndexError, self.stack.pop)
        """,
    ),
    "decorators, generators and scopes": (
        """
        import contextlib, functools
        def twice(function):
            @functools.wraps(function)
            def wrapper(*given, **named):
                return 2 * function(*given, **named)  # +
            return wrapper
        @twice
        def count(limit, step=1):
            return sum(numbers(limit, step))  # +
        def numbers(limit, step):
            while limit > 0:
                yield limit  # +
                limit -= step
        def never():
            yield 1  # -
        @contextlib.contextmanager
        def opened():
            yield 3  # +
            print("closed")  # +
        """,
        """
        def test_a():
            never()
            with opened() as limit:
                assert count(limit, step=2) == 8
        """,
    ),
    "routes": (
        """
        from flask import Flask
        web = Flask(__name__)
        @web.route("/users/<name>")
        def show(name):
            return name  # +
        @web.route("/users/<name>", methods=["DELETE"])
        def remove(name):
            return ""  # -
        if __name__ == "__main__":
            web.run()  # -
        """,
        "def test_a():\n    assert web.test_client().get('/users/ann').status_code == 200\n",
    ),
    "tests do not see each other's changes": (
        """
        SEEN = set()
        def first(name):
            if name in SEEN:
                return False  # -
            SEEN.add(name)  # +
            return True
        """,
        "def test_a():\n    assert first('a')\ndef test_b():\n    assert first('a')\n",
    ),
}
SCRIPTS = {
    "parameters that are kept as fields": (
        """
        export class Gate {
          constructor(private readonly open$: boolean, limit: number) {}
          pass() {
            if (this.open$) {
              return 1;  // +
            }
            return 0;  // -
          }
        }
        """,
        """
        import { Gate } from "./app";
        test("passes", () => { expect(new Gate(true, 2).pass()).toBe(1); });
        """,
    ),
    "jest": (
        """
        export default class Queue {
          items = [];
          constructor(private limit: number) {}
          add(item: string) {
            if (this.items.length >= this.limit) {
              throw new RangeError("full"); // +
            }
            this.items.push(item); // +
          }
          get first() {
            if (!this.items.length) {
              return null; // -
            }
            return this.items[0]; // +
          }
          clear() {
            this.items = []; // -
          }
        }
        """,
        """
        import Queue from "./app";
        describe("Queue", () => {
          let queue;
          beforeEach(() => { queue = new Queue(1); queue.add("a"); });
          it("peeks", () => { expect(queue.first).toBe("a"); });
          it("fills", () => { expect(() => queue.add("b")).toThrow(); });
          it.skip("clears", () => { queue.clear(); expect(queue.first).toBe(null); });
        });
        """,
    ),
    "vitest rows and mocks": (
        """
        export function name(day) {
          switch (day) {
            case 0:
            case 6:
              return "weekend"; // +
            case 1:
              return "monday"; // -
            default:
              return "weekday"; // +
          }
        }
        export async function load({ client, retries = 0 }) {
          try {
            const rows = await client.get();
            return rows.map((row) => {
              return row.id; // -
            });
          } catch (error) {
            if (retries > 0) {
              return null; // -
            }
            return []; // +
          }
        }
        """,
        """
        import { test, expect, vi } from "vitest";
        import { name, load } from "./app.js";
        test.each([[0, "weekend"], [3, "weekday"]])("%i", (day, want) => {
          expect(name(day)).toBe(want);
        });
        test("fails", async () => {
          const client = { get: vi.fn().mockRejectedValue(new Error("down")) };
          expect(await load({ client })).toEqual([]);
        });
        """,
    ),
    "node:test": (
        """
        function parse(text) {
          if (typeof text !== "string") {
            throw new TypeError("text"); // +
          }
          if (text.trim() === "") {
            return []; // -
          }
          return text.split(",").map(clean); // +
        }
        function clean(part) {
          return part.trim(); // +
        }
        module.exports = { parse };
        """,
        """
        const test = require("node:test");
        const assert = require("node:assert/strict");
        const { parse } = require("./app");
        test("parse", async (t) => {
          await t.test("splits", () => { assert.deepEqual(parse("a, b"), ["a", "b"]); });
          assert.throws(() => parse(1));
        });
        """,
    ),
    "a mocked module": (
        "export function save(row) {\n  return row.id; // -\n}\n",
        """
        import { save } from "./app";
        jest.mock("./app");
        test("a", () => { expect(save({ id: 1 })).toBe(undefined); });
        """,
    ),
    "express": (
        """
        const app = require("express")();
        app.get("/items/:id", (request, response) => {
          response.json({}); // +
        });
        app.post("/items", (request, response) => {
          response.json({}); // -
        });
        module.exports = app;
        """,
        """
        const request = require("supertest");
        const app = require("./app");
        it("gets", async () => { await request(app).get("/items/1").expect(200); });
        """,
    ),
}
HEAD = "import pytest\nfrom unittest.mock import patch\nfrom app import *\n"


def assert_reach(code, source, offset=0):
    marks = {
        number + offset: mark[1] == "+"
        for number, line in enumerate(code.split("\n"), 1)
        if (mark := re.search(r"(?:#|//) ([+-])$", line))
    }
    assert marks
    assert {line: line in source["reached_lines"] for line in marks} == marks


@pytest.mark.parametrize("name", PYTHON)
def test_python(name):
    code, test = map(dedent, PYTHON[name])
    assert_reach(code, report({"app.py": code, "test_app.py": HEAD + test})["sources"][0])


@pytest.mark.parametrize("name", SCRIPTS)
def test_javascript(name):
    code, test = map(dedent, SCRIPTS[name])
    sources = report({"app.ts": code, "app.test.ts": test})["sources"]
    assert_reach(code, next(each for each in sources if each["path"] == "app.ts"))


@pytest.mark.parametrize("imports", ["", "from solution import grade\n"])
def test_an_answer_needs_no_file_names(imports):
    code, test = (dedent(each).lstrip() for each in PYTHON["constants pick branches"])
    assert_reach(code, report(block(code) + block(imports + test), "a.md")["sources"][0], 1)


def test_fixtures_come_from_conftest_and_imports_through_packages():
    code = "def half(n):\n    if n % 2:\n        return None  # -\n    return n // 2  # +\n"
    files = {
        "src/kit/__init__.py": "from .sums import half\n",
        "src/kit/sums.py": code,
        "tests/conftest.py": "import pytest\n@pytest.fixture\ndef even():\n    return 4\n",
        "tests/test_sums.py": "import kit\ndef test_half(even):\n    assert kit.half(even) == 2\n",
    }
    assert_reach(code, report(files)["sources"][1])


@pytest.mark.parametrize(
    "body",
    [
        "while True:\n        n += 1",
        "return f(n + 1) + f(n + 2)",
        "return [[[a * b * c for a in range(999)] for b in range(999)] for c in range(999)]",
        "for _ in range(99):\n        n = n ** n << n",
        "s = 'ab'\n    for _ in range(99):\n        s = (s + s).replace('a', s)",
        "a = []\n    a.append(a)\n    return a == [a] or {(a, a): 1}",
        "yield from f(n)",
    ],
)
def test_endless_or_huge_work_is_cut_short(body):
    code = f"def f(n):\n    n += 0  # +\n    {body}\n"
    test = "from app import f\ndef test_f():\n    assert list(f(9)) == []\n"
    assert_reach(code, report({"app.py": code, "test_app.py": test})["sources"][0])


def test_a_module_of_the_standard_library_is_not_its_namesake_in_a_package():
    code = "import email.policy\ndef f():\n    if email.NAME == 'x':\n        return 1\n"
    code += "    return 2  # +\n"
    files = {
        "kit/a.py": code,
        "kit/__init__.py": "",
        "kit/email/__init__.py": "NAME = 'x'\n",
        "test_a.py": "from kit.a import f\ndef test_f():\n    assert f()\n",
    }
    assert_reach(code, next(e for e in report(files)["sources"] if e["path"] == "kit/a.py"))


def test_text_that_cannot_be_encoded_is_unknown():
    code = 'import "\\ud800";\nexport function f() {\n  return "\\udc00";\n}\n'
    test = 'import { f } from "./a";\ntest("f", () => { expect(f()).toBe(1); });\n'
    sources = report({"a.js": code, "a.test.js": test})["sources"]
    assert 3 in next(each for each in sources if each["path"] == "a.js")["reached_lines"]
