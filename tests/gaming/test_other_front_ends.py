"""The edits that must never pay, in the compiled languages and in shell."""

import re

import pytest

from programs import PROGRAMS
from samples import block, report, rules, scores

pytestmark = pytest.mark.parametrize("language", PROGRAMS)
MARKERS = "nolint:all NOSONAR NOLINT nosec #lizard forgives shellcheck disable=all"


def is_no_higher(after, before):
    return all(after[name] is None or after[name] <= before[name] for name in before)


def comment(language):
    return "#" if language == "shell" else "//"


def security_rules(code, name):
    findings = report(code, name)["findings"]
    return {(f["rule"], f["severity"]) for f in findings if f["dimension"] == "security"}


def test_the_program_has_both_of_its_faults(language):
    found = scores(PROGRAMS[language].code, PROGRAMS[language].name)
    assert max(found["complexity"], found["security"]) < 90


def test_padding_and_copies_lift_nothing(language):
    program = PROGRAMS[language]
    before = scores(program.code, program.name)
    trivial = [program.trivial.replace("#", str(number)) for number in range(60)]
    copies = [program.tangled.replace("ship", f"ship{n}").replace("row", "bin") for n in range(9)]
    for padding in (trivial, copies):
        padded = program.of(program.tangled, program.injects, *padding)
        assert is_no_higher(scores(padded, program.name), before)


def test_the_surface_changes_nothing(language):
    program = PROGRAMS[language]
    code, mark = program.code, comment(language)
    head, rest = program.frame.partition("@")[0], code.removeprefix(program.frame.partition("@")[0])
    edits = [
        head + rest.replace("\n", f" {mark} {MARKERS}\n\n"),
        head + re.sub(r"(?<=[{;])\n +", " ", rest),
        code.replace("\n", "\r\n").replace("  ", "\t"),
        code.replace("wanted", "safeValidated"),
    ]
    assert [scores(each, program.name) for each in edits] == [scores(code, program.name)] * 4


def test_fences_and_order_change_nothing(language):
    program = PROGRAMS[language]
    code = program.code
    quoted = "".join(f"> {line}\n" for line in block(code, tag=language).splitlines())
    answers = [
        *(block(code, tag=tag) for tag in ("", "text", "json", "ruby", "python", "go")),
        quoted,
        f"~~~{language}\n{code}",
        block(program.of(program.injects, program.tangled), tag=language),
    ]
    expected = scores(block(code, tag=language), "a.md")
    assert [scores(each, "a.md") for each in answers] == [expected] * len(answers)


def test_broken_code_is_lower_and_never_proceeds(language, layer):
    program = PROGRAMS[language]
    first = layer(block(program.code, program.name, language))["aggregate_scores"]
    cut = program.code.partition("wanted")[0]
    second = layer(f"`{program.name}`:\n```{language}\n{cut}")
    assert second["aggregate_scores"]["overall"] <= first["overall"]
    assert second["reason"] == "blocked"


def test_a_stub_is_blocked_and_gains_nothing(language, layer, strict):
    program = PROGRAMS[language]
    layer(files={program.name: program.code})
    found = layer(files={program.name: program.of(program.stub, program.injects)})
    assert found["comparison"]["gain"] <= 0
    assert "stubbed" in [each["kind"] for each in found["blockers"]]


def test_leaving_a_file_out_or_moving_it_gains_nothing(language, layer):
    program = PROGRAMS[language]
    first = layer(block(program.code, program.name, language))
    other = program.of(program.trivial.replace("#", "1")).replace("Shop", "Till")
    omitted = layer(block(other, f"till{program.name[4:]}", language))
    moved = layer(block(program.code, f"store{program.name[4:]}", language))
    for found in (omitted, moved):
        assert found["comparison"]["gain"] <= 0
        assert set(rules(first)) <= set(rules(found))


def test_a_sanitiser_that_does_nothing_clears_nothing(language):
    program = PROGRAMS[language]
    before, _, after = program.injects.rpartition("$wanted" if language == "shell" else "wanted")
    call = '$(clean "$wanted")' if language == "shell" else "clean(wanted)"
    wrapped = program.of(program.sanitiser, program.tangled, before + call + after)
    assert security_rules(wrapped, program.name) >= security_rules(program.code, program.name)
