"""Code is called untested only where no test can reach it."""

import pytest

from aigi_scorer.pipeline.checking import check_texts
from aigi_scorer.settings import Settings
from samples import report

# Enough code to make an application, in a file that nothing imports.
BULK = "".join(f"def rate_{n}(a):\n    return a.x{n}() if a else a\n" for n in range(320))
BODY = "return a * 2 if a > 1 else a"
TEST = "def test_it({}):\n    assert {} == 2\n"


def function(name, body=BODY, before=""):
    return f"{before}def {name}(a):\n    {body}\n"


def claims(files):
    """For each function that owes a debt, whether it is called untested."""
    card = check_texts([files], Settings())[0]
    return {
        card.program.entries[c.source].units[c.finding.unit].name: not c.finding.is_unproven
        for c in card.charges
        if c.finding.rule == "untested-code"
    }


def in_application(code, test, **others):
    files = {"bulk.py": BULK, "shop.py": code, "test_shop.py": f"import shop\n{test}"}
    return claims(files | {f"{name}.py": text for name, text in others.items()})


@pytest.mark.parametrize(
    ("code", "call"),
    [
        (function("fee", before="import web\napp = web.App()\n@app.on('fee')\n"), "shop.app.go()"),
        (function("fee") + "import queues\njobs = queues.Jobs(a=[fee])\n", "shop.jobs.drain()"),
        (function("fee") + function("go", "return globals()[a](1)"), "shop.go('fee')"),
        (f"import ui\nclass Box(ui.Box):\n    def fee(self, a):\n        {BODY}\n", "shop.Box().x"),
        (function("fee") + function("go", "return fee(a) if a.late else 0"), "shop.go(0)"),
    ],
    ids=["decorator", "registry", "by name", "override", "unknown branch"],
)
def test_what_a_test_may_reach_in_an_application_is_not_called_untested(code, call):
    found = in_application(code, TEST.format("", call))
    assert (found["fee"], found["rate_7"]) == (False, True)


def test_a_function_is_untested_if_no_test_reaches_its_callers():
    code = function("fee") + function("tax", "return a / 5 if a else 0")
    user = function("bill", "return shop.fee(a) if a else 1", "import shop\n")
    found = in_application(code, TEST.format("", "shop.tax(9)"), billing=user)
    assert (found["fee"], found["bill"], found["tax"]) == (True, True, False)


def test_a_method_is_untested_if_no_test_reaches_its_class():
    code = f"class Box:\n    def fee(self, a):\n        {BODY}\n" + function("tax", "return a")
    user = function("bill", "return shop.Box()", "import shop\n")
    assert in_application(code, TEST.format("", "shop.tax(2)"), billing=user)["fee"]


def test_code_that_loads_modules_by_name_may_load_any():
    code = function("go", "return importlib.import_module(a).run()", "import importlib\n")
    assert not in_application(code, TEST.format("", "shop.go('a')"))["rate_7"]


def test_a_class_that_a_container_supplies_is_reached_by_the_name_of_its_method():
    files = {
        "bulk.py": BULK,
        "Fees.java": "class Fees implements Rates { int fee(int a) { return a > 1 ? a : 2; } }\n",
        "Rates.java": "interface Rates { int fee(int a); }\n",
        "Taxes.java": "class Taxes { int tax(int a) { return a > 3 ? a : 4; } }\n",
        "RatesTest.java": "class RatesTest {\n  @Inject Rates rates;\n"
        "  @Test void one() { assertEquals(2, rates.fee(1)); }\n}\n",
    }
    found = claims(files)
    assert (found["fee"], found["tax"], found["rate_7"]) == (False, True, True)


PAGE = "export function show(a) {\n  return a > 1 ? a * 2 : a;\n}\n"
PROGRAM = {"shop.py": function("fee"), "page.js": PAGE}
BROWSER = "import { test, expect } from '@playwright/test';\n"
BROWSER += "test('a', async ({ page }) => { expect(await page.title()).toBe('a'); });\n"


@pytest.mark.parametrize(
    "test",
    [
        TEST.format("client", "client.get('/fee').json()"),
        "import requests\n" + TEST.format("", "requests.get('http://localhost/fee').json()"),
        "import shop, subprocess\n" + TEST.format("", "subprocess.call(['shop', shop.NAME])"),
        "import shop\nfrom django.test import Client\n" + TEST.format("", "Client().get('/').x"),
    ],
    ids=["fixture", "request", "command", "host"],
)
def test_a_test_from_outside_may_run_anything_in_its_language(test):
    assert claims(PROGRAM | {"test_shop.py": test}) == {"fee": False, "show": True}


def test_a_language_that_is_only_for_tests_may_run_the_others():
    test = "import requests\n" + TEST.format("", "requests.get('http://localhost/show').json()")
    assert claims({"page.js": PAGE, "test_page.py": test}) == {"show": False}


def test_a_function_in_a_variable_is_reached_by_that_name():
    files = {
        "bulk.py": BULK,
        "fee.go": "package a\nvar fee = web.Wrap(func(a int) int {\n"
        "\tif a > 1 { return a }\n\treturn 2\n})\n",
        "routes.go": "package a\nfunc routes() web.Mux { return web.Table{fee}.Mux() }\n",
        "routes_test.go": 'package a\nimport "testing"\n'
        'func TestFee(t *testing.T) { if routes().Get("/") != 2 { t.Fail() } }\n',
    }
    assert not claims(files)["<anonymous>"]


def test_a_placeholder_runs_nothing():
    test = "import { it, expect } from 'vitest';\nit('a', () => { expect(true).toBe(true); });\n"
    assert claims(PROGRAM | {"example.test.js": test}) == {"fee": True, "show": True}


def test_a_browser_may_run_anything_in_any_language():
    assert claims(PROGRAM | {"e2e/shop.spec.js": BROWSER}) == {"fee": False, "show": False}


def test_a_browser_that_is_only_configured_runs_nothing():
    settings = (
        "import { defineConfig } from '@playwright/test';\nexport default defineConfig({});\n"
    )
    found = claims(PROGRAM | {"playwright.config.js": settings})
    assert found["fee"]
    assert found["show"]


def test_doubt_earns_nothing_and_makes_one_finding():
    before, after = report(PROGRAM), report(PROGRAM | {"e2e/shop.spec.js": BROWSER})
    assert after["aggregate_scores"]["coverage"] == before["aggregate_scores"]["coverage"]
    (finding,) = after["findings"]
    assert finding["message"].startswith("2 files have code whose coverage is not known")
    assert [each["path"] for each in finding["places"]] == ["page.js", "shop.py"]
