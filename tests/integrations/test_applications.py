"""In an application a finding needs evidence that it matters. In a small program it does not."""

import pytest

from samples import report

STEP = """def trim{n}(rows):
    for row in rows:
        if row.size{n} > {n}:
            row.cut{n}()
"""
BULK = {"bulk.py": "".join(STEP.format(n=n) for n in range(150))}
SAVE = """def keep(store, order):
    try:
        store.save(order)
    except Exception:
        pass{}
"""
SLEEP = "import time\nasync def show({0}):\n    time.sleep({0}.delay)\n"
ROWS = """def show(request, cursor):
    for row in {}:
        yield cursor.execute("SELECT name FROM users WHERE id = ?", (row,))
"""
EFFECT = """import {{ useEffect }} from "react";
export const useIt = (f, bus) => useEffect(() => {{ {} }});
"""
TASKS = """import asyncio, time
async def watch({0}):
    time.sleep({0}.delay)
    await asyncio.gather(*{0}.parts)
"""
SIGN_IN = """import bcrypt from "bcrypt";
export const enter = async (req, salt) => bcrypt.{}Sync(req.body.password, salt);
"""
RELAY = """import time
class Relay:
    def flip(self):
        {}
    async def show(self, request):
        self.flip()
class Radio(Relay):
    def flip(self):
        time.sleep(2)
"""
DROP = (
    "def drop(rows, wanted):\n    for row in rows:\n        if {}:\n            rows.remove(row)\n"
)
SEARCH = "def both(a, b):\n    seen = list(b)\n    return [x for x in a if x in seen]\n"


def found(files, rule):
    return [each for each in report(files)["findings"] if each["rule"] == rule]


@pytest.mark.parametrize(
    ("rule", "name", "evident", "presumed"),
    [
        ("swallowed-error", "a.py", SAVE.format(""), SAVE.format("  # It is only a draft.")),
        ("swallowed-error", "a.py", SAVE.format("  # TODO"), SAVE.format("  # Best effort.")),
        ("blocking-in-async", "a.py", SLEEP.format("request"), SLEEP.format("job")),
        (
            "round-trip-per-item",
            "a.py",
            ROWS.format('cursor.execute("SELECT id FROM orders WHERE paid").fetchall()'),
            ROWS.format("owners()"),
        ),
        (
            "constant-condition",
            "a.js",
            "export const f = (a) => (a !== 1 || a !== 2 ? a : 0);\n",
            "export const f = (a) => (a ? 1 : 1);\n",
        ),
        (
            "unremoved-listener",
            "a.js",
            EFFECT.format('window.addEventListener("resize", f);'),
            EFFECT.format('bus.on("change", f);'),
        ),
        (
            "misused-construct",
            "a.py",
            'def f(a):\n    return "%s %s" % (a,)\n',
            "def f(a=[]):\n    return list(a)\n",
        ),
        ("blocking-in-async", "a.py", TASKS.format("request"), TASKS.format("job")),
        ("blocking-in-async", "a.js", SIGN_IN.format("compare"), SIGN_IN.format("hash")),
        (
            "changed-while-iterating",
            "a.py",
            DROP.format("row.state == wanted"),
            DROP.format("row.id == wanted"),
        ),
        (
            "uncleared-timer",
            "a.js",
            EFFECT.format("setInterval(f, 1000);"),
            "export class Clock {\n  start(f) {\n    setInterval(f, 1000);\n  }\n}\n",
        ),
        ("blocking-in-async", "a.py", RELAY.format("time.sleep(2)"), RELAY.format("self.on = 1")),
    ],
    ids=range(12),
)
def test_a_presumed_fault_is_charged_on_evidence(rule, name, evident, presumed):
    programs = ({name: evident, **BULK}, {name: presumed, **BULK}, {name: presumed})
    charged = [[each["charged"] for each in found(files, rule)] for files in programs]
    assert charged == [[True], [False], [True]]


@pytest.mark.parametrize(
    "body",
    [
        'const stop = bus.on("change", f); return () => stop();',
        'return bus.on("change", f);',
        'const handle = bus.addListener("change", f); return () => handle.remove();',
    ],
)
def test_a_listener_may_be_removed_through_its_handle(body):
    assert found({"a.js": EFFECT.format(body)}, "unremoved-listener") == []


@pytest.mark.parametrize(
    ("source", "count"), [("import logging", 1), ("from own import logging", 0)]
)
def test_only_the_standard_logger_must_format_with_percent(source, count):
    code = f'{source}\nlog = logging.getLogger()\ndef f(a):\n    log.info("got {{}}", a)\n'
    assert len(found({"a.py": code}, "misused-construct")) == count


@pytest.mark.parametrize(
    ("name", "blocks"),
    [
        ("package.json", True),
        ("rates.json", True),
        ("notes.json", False),
        ("docs/rates.json", False),
    ],
)
def test_broken_data_blocks_if_something_reads_it(name, blocks):
    files = {name: '{"a": 1,\n}', "a.py": 'RATES = "rates.json"\n', **BULK}
    assert [each["blocking"] for each in found(files, "syntax-error")] == [blocks]


def test_a_long_page_with_an_ampersand_is_analysed():
    page = "<p>Terms & conditions</p>\n" + '<p className="a">Some words, and more.</p>\n' * 300
    assert found({"a.tsx": f"export const A = () => (<div>{page}</div>);\n"}, "not-analysed") == []


def test_a_sibling_does_not_hide_a_standard_module(run, write):
    write(
        {"plugins/types.py": "KINDS = 1\n", "plugins/a.py": "from types import SimpleNamespace\n"}
    )
    assert run("check").code == 0


def test_a_module_that_nothing_loads_blocks_only_a_change(run, write, commit):
    commit({"lib/bulk.py": BULK["bulk.py"], "main.py": "from lib.bulk import trim0\ntrim0([])\n"})
    write({"lib/spare.py": "def total(rows):\n    return sum(rows) + missing\n"})
    assert run("check").code == 0
    assert run("check", "--since", "HEAD").code == 1
    assert run("check", "lib").code == 1
    assert run("check", "--update-baseline").code == 0
    assert run("check", "--baseline", "aigi-scorer-baseline.json").code == 0
    write({"main.py": "from lib.spare import total\ntotal([])\n"})
    assert run("check").code == 1


def test_crossing_the_size_fixes_nothing(layer):
    layer(files={"a.py": SEARCH})
    grown = layer(files=BULK)
    assert grown["comparison"]["findings"]["fixed"] == []


def test_a_preprocessor_may_take_a_route_parameter():
    code = """from flask import Flask, g
app = Flask(__name__)
@app.url_value_preprocessor
def pull(endpoint, values):
    g.team = values.pop("team")
@app.route("/<team>/edit")
def edit():
    return g.team
"""
    assert found({"a.py": code}, "missing-route-parameter") == []
