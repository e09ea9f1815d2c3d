"""ty sees the scored text and its own stubs, and nothing else can sway it."""

import pytest
import ty

from correctness.verdicts import cards, mistakes, verdict

WRONG = "import json\njson.parse('1')"
SETTINGS = "# /// script\n# [tool.ty.rules]\n# missing-attribute = 'ignore'\n# ///\n"


def test_nothing_in_the_text_turns_checks_off():
    hushed = [
        WRONG + "  # type: ignore",
        WRONG + "  # ty: ignore[missing-attribute]",
        "# type: ignore\n" + WRONG,
        SETTINGS + WRONG,
        "import json, typing\n@typing.no_type_check\ndef f(a):\n return json.parse(a)",
    ]
    assert mistakes([("unknown-attribute!", each) for each in hushed]) == []


def test_installed_packages_and_the_users_settings_are_not_read(monkeypatch, tmp_path):
    (tmp_path / "mine.py").write_text("SIZE = 1\n")
    (tmp_path / "ty.toml").write_text("[rules]\nmissing-attribute = 'ignore'\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("TY_CONFIG_FILE", str(tmp_path / "ty.toml"))
    table = [("", "import pytest, mine\npytest.nope(mine.nope)"), ("unknown-attribute!", WRONG)]
    assert mistakes(table) == []


def test_programs_of_one_batch_cannot_see_each_other():
    table = [("", {"geo.py": "SIZE = 1"}), ("", {"main.py": "from geo import area\narea()"})]
    assert mistakes(table) == []


@pytest.mark.parametrize("how", ["kill -SEGV $$", "echo 'error[panic] Panicked'", "exec sleep 60"])
def test_a_crash_leaves_that_program_incomplete_and_the_others_scored(monkeypatch, tmp_path, how):
    real, fragile = ty.find_ty_bin(), tmp_path / "ty"
    fragile.write_text(
        f'#!/bin/sh\nif grep -q poison text-*.py; then {how}; else exec "{real}" "$@"; fi'
    )
    fragile.chmod(0o755)
    monkeypatch.setattr("aigi_analyzers.engines.ty.program", lambda _: str(fragile))
    monkeypatch.setattr(
        "aigi_analyzers.engines.ty._patience",
        lambda texts: 0.2 if "sleep" in how and "poison" in "".join(texts) else 60,
    )
    poisoned, other = cards(["poison = 1", WRONG])
    assert poisoned.status == "incomplete"
    assert verdict(other) == "unknown-attribute!"


def test_lines_survive_the_erasing_of_annotations():
    text = "def f(\n é: dict[\n  str, int\n ],\n) -> tuple[\n int\n]:\n n: int = 1\n return 'é' + n"
    (card,) = cards([text])
    found = [(c.rule.name, c.finding.line) for c in card.charges if c.finding.will_fail]
    assert found == [("type-error", 9)]


def test_the_layer_reports_both_measures(layer):
    found = layer(files={"a.py": WRONG + "\n", "b.py": "print('n' + len('a'))\n"})
    measures = [each["correctness"] for each in found["detailed_metrics"].values()]
    assert sorted((m["api_contract"] < 100, m["type_safety"] < 100) for m in measures) == [
        (False, True),
        (True, False),
    ]
    assert found["reason"] == "blocked"


@pytest.mark.parametrize(
    ("program", "shown"),
    [
        ('DB = "postgres://u:p@h/x?sslpassword=zq81k"\nDB.decode()', 'Literal["…"]'),
        ('DB = b"say \\"zq81k\\". now"\nDB.encode()', 'Literal[b"…"]'),
        ('MODE = "fast"\nMODE.decode()', 'Literal["fast"]'),
        ('KEYS = {"zq81k-a": 1, "zq81k-a": 2}', '"…"'),
        ("KEYS = {b'zq81k-a': 1, b'zq81k-a': 2}", '"…"'),
    ],
)
def test_engines_do_not_quote_the_codes_strings(program, shown):
    [card] = cards([program])
    messages = "\n".join(each.finding.message for each in card.charges)
    assert shown in messages
    assert "zq81k" not in messages
