"""Every case under fixtures/ gives what its `want:` comments say."""

import pytest

from samples import INJECTS, gated
from wants import cases, mistakes, read, reports

FAULTS = {"security", "correctness", "performance"}


@pytest.mark.parametrize(
    ("pattern", "complete"),
    [
        ("rules/*/*", FAULTS),
        ("big_o/*/*", set()),
        ("security_pairs/tuning/*/*/*", {"security"}),
        ("security_pairs/held_out/*/*/*", {"security"}),
    ],
    ids=["rules", "big_o", "tuning", "held_out"],
)
def test_a_batch_of_cases(pattern, complete):
    batch = cases(pattern)
    scored = zip(batch, reports(batch), strict=True)
    found = [each for case, report in scored for each in mistakes(case, report, complete)]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(("folder", "kind"), [("metrics", "function"), ("answers", "block")])
def test_cases_that_the_command_reads_from_disk(run, write, folder, kind):
    found = []
    for case in cases(f"{folder}/*"):
        write(case.files)
        found += mistakes(case, gated(run, *case.files), {kind})
    assert not found, "\n".join(found)


def test_a_security_pair_wants_what_its_label_says():
    for unsafe in cases("security_pairs/*/*/*/unsafe"):
        charged = {claim.split()[0] for *_, claim in unsafe.wants if "uncharged" not in claim}
        assert unsafe.path.parents[1].name in charged, unsafe.path
        assert not read(unsafe.path.with_name("safe")).wants, unsafe.path


@pytest.mark.parametrize(
    ("line", "want", "verdicts"),
    [
        (5, "sql-injection critical", []),
        (5, "sql-injection high", ["missing", "not wanted"]),
        (4, "sql-injection critical", ["missing", "not wanted"]),
        (5, "sql-injection critical, sql-injection critical", ["missing"]),
        (1, "time O(n!)", ["missing", "not wanted"]),
        (1, "only performance", []),
    ],
)
def test_a_wrong_want_is_a_mistake(write, line, want, verdicts):
    lines = INJECTS.split("\n")
    lines[line - 1] += f"  # want: {want}"
    case = read(write({"a.py": "\n".join(lines)}) / "a.py")
    assert case.files == {"a.py": INJECTS}
    (report,) = reports([case])
    found = mistakes(case, report, FAULTS)
    assert [each.split(": ")[1] for each in found] == verdicts
