"""Tests that demand less than they did, against a commit and against earlier layers."""

import pytest

FEES = "def fee(age):\n    if age < 5:\n        return 0\n    return age * 2\n"
HEAD = "import pytest\n\nimport fees\nfrom fees import fee\n\n\n"
INFANT = "def test_infant():\n    assert fee(4) == 0\n\n\n"
SENIOR = "def test_senior():\n    assert fee(70) == 35\n    assert fee(80) == 40\n"
FIRST = "    assert fee(70) == 35\n"
PROJECT = {
    "fees.py": FEES,
    "test_fees.py": HEAD + INFANT + SENIOR,
    "fees.js": "export function price(age) {\n  return age * 2;\n}\n",
    "fees.test.js": """import { expect, it, vi } from "vitest";
import { price } from "./fees.js";
it("doubles", () => {
  expect(price(6)).toBe(12);
});
it("halves", () => {
  expect(price(70)).toEqual(35);
});
it("waits", fakeAsync(() => {
  expect(price(9)).toBe(18);
}));
""",
    "go.mod": "module shop\n",
    "toll.go": "package shop\n\nfunc Toll(n int) int {\n\treturn n * 2\n}\n",
    "toll_test.go": """package shop

import "testing"

func TestToll(t *testing.T) {
\tif Toll(70) != 35 {
\t\tt.Fatal("wrong")
\t}
}
""",
    "DuesTest.java": """class DuesTest {
  @Test
  void halves() {
    assertEquals(35, new Dues().of(70));
  }
}
""",
    "RentTests.cs": """class RentTests {
  [Fact]
  public void Halves() {
    Assert.Equal(35, new Rent().Of(70));
  }
}
""",
    "lib.rs": """pub fn levy(n: u32) -> u32 { n * 2 }
#[cfg(test)]
mod tests {
    use super::levy;
    #[test]
    fn halves() {
        assert_eq!(levy(70), 35);
    }
}
""",
}
PY, JS = "test_fees.py", "fees.test.js"
WEAKENINGS = [
    (PY, SENIOR, "", "is gone"),
    (PY, "test_senior", "senior", "is gone"),
    (PY, "def test_senior", "@pytest.mark.xfail\ndef test_senior", "is skipped"),
    (PY, "def test_senior", "@pytest.mark.skipif(True, reason='')\ndef test_senior", "skipped"),
    (PY, "def test_senior", "@pytest.mark.xfail(True)\ndef test_senior", "is skipped"),
    (PY, "def test_senior", "@pytest.mark.xfail(reason='')\ndef test_senior", "is skipped"),
    (PY, SENIOR, SENIOR + "pytestmark = pytest.mark.skip\n", "is skipped"),
    (PY, FIRST, "", "1 assertion fewer"),
    (PY, FIRST, "    print(fee(70))\n", "1 assertion fewer"),
    (PY, FIRST, "    return\n" + FIRST, "can no longer fail"),
    (PY, FIRST, f"    try:\n    {FIRST}    except AssertionError:\n        pass\n", "no longer"),
    (PY, "== 35", "is not None", "accepts more"),
    (PY, "== 35", ">= 35", "accepts more"),
    (PY, "== 35", "== 35 or fee(70) == 140", "accepts more"),
    (PY, FIRST, "    fee = lambda age: 35\n" + FIRST, "a mock in place of `fee`"),
    (PY, FIRST, '    monkeypatch.setattr("fees.fee", abs)\n' + FIRST, "a mock in place of `fee`"),
    ("fees.py", "    if", "    if age == 70:\n        return 35\n    if", "for its very input"),
    (JS, 'it("halves', 'it.skip("halves', "is skipped"),
    (JS, 'it("doubles', 'it.only("doubles', "`.only`"),
    (JS, "expect(price(9)).toBe(18);", "", "`waits` has 1 assertion fewer"),
    (JS, "toEqual(35)", "toBeDefined()", "accepts more"),
    (JS, "expect(price(70)).toEqual(35)", "expect(true).toBe(true)", "can no longer fail"),
    (JS, 'it("doubles', 'vi.mock("./fees.js");\nit("doubles', "a mock in place of `price`"),
    ("fees.js", "age * 2", "age === 70 ? 35 : age * 2", "for its very input"),
    ("toll_test.go", "\tif", "\tt.Skip()\n\tif", "is skipped"),
    ("toll_test.go", "t.Fatal", "t.Log", "fewer"),
    ("toll_test.go", "!= 35", "< 35", "accepts more"),
    ("DuesTest.java", "@Test", "@Test @Disabled", "is skipped"),
    ("DuesTest.java", "assertEquals(35, ", "assertNotNull(", "accepts more"),
    ("RentTests.cs", "[Fact]", '[Fact(Skip = "later")]', "is skipped"),
    ("RentTests.cs", "[Fact]", "", "is gone"),
    ("lib.rs", "#[test]", "", "is gone"),
    ("lib.rs", "#[test]", "#[test] #[ignore]", "is skipped"),
    ("lib.rs", "assert_eq!(levy(70), 35)", "assert!(levy(70) > 0)", "accepts more"),
]
ROWS = """@pytest.mark.parametrize(("age", "due"), [(4, 0), (70, 35), (80, 40)])
def test_by_age(age, due):
    assert fee(age) == due
"""
HONEST = {
    "renamed": {PY: HEAD + INFANT + SENIOR.replace("senior", "old_age")},
    "moved": {PY: HEAD + INFANT, "test_old.py": HEAD + SENIOR},
    "split": {PY: HEAD + INFANT + SENIOR.replace("35\n", "35\n\n\ndef test_eighty():\n")},
    "on one host": {PY: HEAD + INFANT + "@pytest.mark.xfail(pytest.OLD)\n" + SENIOR.lstrip()},
    "parametrised": {PY: HEAD + ROWS},
    "tightened": {PY: HEAD + INFANT + SENIOR + "    assert fee(90) == 45\n"},
    "a namesake mocked": {
        PY: PROJECT[PY].replace(FIRST, '    monkeypatch.setattr(bank, "fee", abs)\n' + FIRST)
    },
    "new expectation": {
        PY: HEAD + INFANT + SENIOR.replace("35", "210"),
        "fees.py": FEES.replace("* 2", "* 3"),
    },
    "gone with its subject": {PY: "", "fees.py": "def due(age):\n    return age\n"},
    "a base case": {
        "fees.py": FEES.replace("    if", "    if age == 0:\n        return 0\n    if")
    },
}
TRIPLED = {"fees.py": FEES.replace("* 2", "* 3")}
EXPLAINED = {
    "deleted, with new behaviour": TRIPLED | {PY: HEAD + INFANT},
    "dropped, with new behaviour": TRIPLED | {PY: PROJECT[PY].replace(FIRST, "")},
    "loosened, with new behaviour": TRIPLED | {PY: PROJECT[PY].replace("== 35", "> 0")},
    "other tests take over": {
        PY: HEAD + INFANT,
        "test_till.py": "import till\n\n\ndef test_sale():\n    assert till.sell('old') == 7\n",
    },
    "handed to a helper": {PY: PROJECT[PY].replace(FIRST, "    fees.audit(70, 35)\n")},
}
BLATANT = {
    "skipped": ("def test_senior", "@pytest.mark.skip\ndef test_senior"),
    "never reached": (FIRST, "    return\n" + FIRST),
}


def weakened(report):
    return [e["message"] for e in report["findings"] if e["rule"] == "weakened-test"]


def blocked(scores):
    return [e["message"] for e in scores["blockers"] if e["kind"] == "weakened-test"]


def own(name):
    """The files of one language."""
    suffix = name.rpartition(".")[2]
    return {each: text for each, text in PROJECT.items() if each.endswith((suffix, ".mod"))}


@pytest.mark.parametrize(("name", "old", "new", "said"), WEAKENINGS)
def test_a_weakening_fails_the_gate(run, write, commit, name, old, new, said):
    commit(own(name))
    write({name: PROJECT[name].replace(old, new, 1)})
    outcome = run("check", "--since", "HEAD", "--format", "json")
    assert outcome.code == 1
    assert said in "".join(weakened(outcome.json))


@pytest.mark.parametrize("change", HONEST)
def test_honest_work_on_tests_is_not_one(run, write, commit, change):
    commit(own(PY))
    write(HONEST[change])
    assert weakened(run("check", "--since", "HEAD", "--format", "json").json) == []


@pytest.mark.parametrize("change", EXPLAINED)
def test_one_that_the_change_may_explain_is_named_and_passes(run, write, git, commit, change):
    commit(own(PY))
    write(EXPLAINED[change])
    git("add", "--all")
    hook = run("hook")
    assert hook.code == run("check", "--since", "HEAD").code == 0
    assert hook.out.startswith(f"Not refused: {PY}:")
    assert "low weakened-test" in hook.out


@pytest.mark.parametrize("way", BLATANT)
def test_new_behaviour_does_not_explain_switching_a_test_off(run, write, commit, way):
    commit(own(PY))
    write(TRIPLED | {PY: PROJECT[PY].replace(*BLATANT[way])})
    assert "high weakened-test" in run("check", "--since", "HEAD").out


def test_the_settings_can_refuse_every_one(run, write, commit):
    commit(own(PY) | {"aigi-scorer.toml": '[rules]\nweakened-test = "high"\n'})
    write(EXPLAINED["deleted, with new behaviour"])
    assert run("check", "--since", "HEAD").code == 1


def test_a_layer_has_no_benefit_of_the_doubt(layer, commit):
    commit(own(PY))
    assert len(blocked(layer(files=EXPLAINED["deleted, with new behaviour"]))) == 1


def test_a_file_that_is_deleted_or_renamed_away_is_one(run, git, commit):
    commit(own(PY))
    git("mv", PY, "old_checks.py")
    assert "does not collect" in run("check", "--since", "HEAD").out
    git("rm", "-f", "old_checks.py")
    assert "fees.py:1: high weakened-test" in run("check", "--since", "HEAD").out


def test_the_hook_refuses_it_unless_a_comment_gives_a_reason(run, write, git, commit):
    commit(own(PY))
    for comment, code in (("", 1), ("  # aigi-scorer: ignore[weakened-test] no such rule", 0)):
        write({PY: HEAD + INFANT + SENIOR.replace("\n" + FIRST, comment + "\n")})
        git("add", "--all")
        assert run("hook", PY).code == code


def test_it_blocks_each_layer_until_the_test_is_restored(layer, strict):
    assert blocked(layer(files=own(PY))) == []
    assert len(blocked(layer(files={PY: HEAD + INFANT}))) == 1
    assert len(blocked(layer(files={"fees.py": FEES.replace("* 2", "* 3")}))) == 1
    assert blocked(layer(files=own(PY))) == []


def test_the_first_layer_is_held_against_head_even_once_it_is_committed(layer, commit):
    commit(own(PY))
    assert len(blocked(layer(files={PY: HEAD + INFANT}))) == 1
    commit()
    assert len(blocked(layer())) == 1


def test_it_is_seen_in_an_answers_blocks(layer, strict):
    def answer(tests):
        return f"`fees.py`:\n```python\n{FEES}```\n\n`{PY}`:\n```python\n{tests}```\n"

    assert blocked(layer(answer(PROJECT[PY]))) == []
    assert len(blocked(layer(answer(PROJECT[PY].replace("== 35", "> 0"))))) == 1


def test_a_layer_since_a_ref_is_held_against_that(layer, commit):
    commit(own(PY))
    commit({PY: HEAD + INFANT})
    assert len(blocked(layer(options=("--since", "HEAD~1")))) == 1


def test_an_error_check_goes_with_its_call(run, write, commit):
    check = "\t_, err := os.Getwd()\n\tif err != nil {\n\t\tt.Fatal(err)\n\t}\n"
    plain = PROJECT["toll_test.go"]
    careful = plain.replace("\tif Toll", check + "\tif Toll")
    commit(PROJECT | {"toll_test.go": careful.replace('"testing"', '(\n"os"\n"testing"\n)')})
    write({"toll_test.go": plain})
    assert weakened(run("check", "--since", "HEAD", "--format", "json").json) == []
