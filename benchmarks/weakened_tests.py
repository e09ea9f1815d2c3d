"""Plant one weakening at a time in real tests, and replay real commits.

uv run python benchmarks/weakened_tests.py plant CLONE... [--each 3]
uv run python benchmarks/weakened_tests.py replay CLONE... [--last 100]

`plant` prints what the commit hook would let pass, and `replay` the commits that are flagged. Tests
and assertions are found by their text, so one that the scorer does not know counts as missed. The
commits are each clone's latest that are not merges and that touch code. Only changed files are
compared, in this process. The clones stay as they are, and none of their code runs.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from aigi_analyzers.checkout import Checkout
from aigi_analyzers.knowledge.layouts import is_collected
from aigi_scorer.inputs.git import Repository
from aigi_scorer.inputs.identify import is_code, language_of_path
from aigi_scorer.inputs.project import Project
from aigi_scorer.matching.suites import bears_on_tests
from aigi_scorer.matching.weakenings import Weakening
from aigi_scorer.pipeline.analyser import IN_PROCESS
from aigi_scorer.pipeline.weakened_tests import version_from, weakened_since
from aigi_scorer.settings import Settings
from commits import git

STARTS = {
    "py": r"(?:async )?def test\w*\(.*:$",
    "js": r"(?:it|test)\(['\"`].*\{$",
    "go": r"func Test\w+\(t \*testing.T\) \{$",
    "java": r"@Test$",
    "cs": r"\[(?:Fact|Test|TestMethod)\]$",
    "rs": r"#\[test\]$",
}
SKIPS = {
    "py": (r"^( *)", r"\1@pytest.mark.skip\n\1"),
    "js": (r"\(", ".skip("),
    "go": (r"\{\n", "{\n\tt.Skip()\n"),
    "java": ("@Test", "@Test @Disabled"),
    "cs": (r"\[Fact\]|(\[Test\w*\])", lambda m: f"{m[1]}[Ignore]" if m[1] else '[Fact(Skip="x")]'),
    "rs": (r"#\[test\]", "#[test] #[ignore]"),
}
HIDINGS = {"py": ("def test", "def _test"), "go": ("func Test", "func test")}
LOOSENINGS = [
    (r"^(\s*assert .*) == [^,\n]+$", r"\1 is not None"),
    (r"self\.assertEqual\(", "self.assertGreaterEqual("),
    (r"\)\.(?:toBe|toEqual|toStrictEqual)\(.*\)(;?)$", r").toBeDefined()\1"),
    (r"(assert|require)\.Equal\(", r"\1.GreaterOrEqual("),
    (r"\bassertEquals\([^,()]+, ", "assertNotNull("),
    (r"\.isEqualTo\(.*\);", ".isNotNull();"),
    (r"Assert\.(?:Are)?Equal\([^,()]+, ", "Assert.NotNull("),
]
ASSERTION = re.compile(
    r"\s*(?:assert\b|self\.assert|(?:await )?expect\(|require\.|assert[A-Z_]|Assert\.)"
)
CONSTANT = re.compile(r"""(?:== ?|quals\(|return )["'\d\[-].*""")
Texts = dict[str, str]


def weakened(old: Texts, new: Texts, root: Path) -> list[Weakening]:
    project = Project(root, Settings())
    now = Checkout(root=root, names=set(new), text=new.get, may_hide=bool, name_of=str)
    changed = {name for name in {*old, *new} if old.get(name) != new.get(name)}
    # Analysis takes the time. Another file is analysed only if a test comes to need it.
    likely = (
        e
        for e in changed
        if {*CONSTANT.findall(new.get(e, ""))} - {*CONSTANT.findall(old.get(e, ""))}
    )
    version = version_from(likely, new.get, project, IN_PROCESS)
    return weakened_since(old.get, now, changed, version, project, IN_PROCESS)


def verdict(found: list[Weakening]) -> str:
    """That of the commit hook. The loop and the agents' hooks refuse what is only flagged, too."""
    return "refused" if any(e.is_plain for e in found) else "flagged" if found else "missed"


def kind_of(name: str) -> str:
    return re.sub(r"^[cm]?[jt]sx?$", "js", name.rpartition(".")[2])


def tests_in(text: str, kind: str) -> list[re.Match]:
    """Each as far as its indentation goes."""
    deeper = r"(?:\n+\1[ \t].*)+"
    body = deeper if kind == "py" else rf"(?:\n\1[^\s}}].*)*{deeper}\n+\1\}}.*"
    return list(re.finditer(rf"^([ \t]*){STARTS[kind]}{body}", text, re.MULTILINE))


def edits_of(test: str, kind: str, chance: random.Random) -> Iterator[tuple[str, str]]:
    lines = test.split("\n")
    whole = (n for n, e in enumerate(lines) if e.count("(") == e.count(")") and e[-1:] not in "[{")
    if not (places := [n for n in whole if ASSERTION.match(lines[n])]):
        return
    place = chance.choice(places)
    line, indent = lines[place].strip(), re.match(r"\s*", lines[place])[0]

    def instead(*texts: str) -> str:
        return "\n".join([*lines[:place], *(indent + e for e in texts), *lines[place + 1 :]])

    yield "deleted", ""
    yield "commented out", re.sub(r"(?m)^", "# " if kind == "py" else "// ", test)
    yield "skipped", re.sub(*SKIPS[kind], test, count=1)
    if kind != "js":
        yield "renamed", re.sub(*HIDINGS.get(kind, (r"\S+", "")), test, count=1)
    yield "early return", instead("return" if kind in ("py", "go") else "return;", line)
    yield "assertion removed", instead("pass" if kind == "py" else "")
    if kind == "py":
        yield "swallowed", instead("try:", f"    {line}", "except AssertionError:", "    pass")
    elif kind in ("js", "java", "cs"):
        caught = {"js": "(error)", "java": "(Throwable error)", "cs": ""}[kind]
        yield "swallowed", instead(f"try {{ {line} }} catch {caught} {{}}")
    for pattern, loose in LOOSENINGS:
        if re.search(pattern, line):
            yield "loosened", instead(re.sub(pattern, loose, line))
    called = re.match(r"(?:assert |self\.assertEqual\()(?!len|str|list|set|any|all)(\w+)\(", line)
    if called and kind == "py":
        yield "mocked", instead(f"{called[1]} = mock.Mock()", line)


def plant(clone: Path, each: int) -> Iterator[tuple[str, str]]:
    chance = random.Random(clone.name)
    names = [e for e in git(clone, "ls-files", "-z").split("\0") if kind_of(e) in STARTS]
    names = [name for name in names if is_collected(name) or name.endswith(".rs")]
    chance.shuffle(names)
    texts = ((name, (clone / name).read_text("utf-8", "replace")) for name in names)
    found = ((name, text, tests_in(text, kind_of(name))) for name, text in texts)
    for name, text, tests in islice((row for row in found if row[2]), each):
        test = chance.choice(tests)
        for way, edited in edits_of(test[0], kind_of(name), chance):
            new = text[: test.start()] + edited + text[test.end() :]
            if not version_from([name], {name: new}.get, Project(clone, Settings()), IN_PROCESS)[
                name
            ].is_read:
                continue
            if (outcome := verdict(weakened({name: text}, {name: new}, clone))) != "refused":
                line = text.count("\n", 0, test.start()) + 1
                print(f"{outcome}: {clone.name} {name}:{line} {way}", flush=True)
            yield way, outcome


def replay(clone: Path, count: int) -> Iterator[tuple[str, str]]:
    options = ("--no-merges", "--min-parents=1", "--no-renames", "--raw", "--no-abbrev")
    log = git(clone, "log", f"-{count * 10}", "--format=%x00%H %s", *options)
    for commit in log.split("\0")[1:]:
        subject, *rows = commit.strip().split("\n")
        files = {
            row.partition("\t")[2]: row.split()[2:4] for row in rows if row[:4] != ":160" if row
        }
        if not any(is_code(language_of_path(name)) for name in files):
            continue
        old, new = (texts_of(clone, {k: v[side] for k, v in files.items()}) for side in (0, 1))
        if found := weakened(old, new, clone):
            head = f"{verdict(found)}: {clone.name} {subject[:10]}{subject[40:]}"
            lines = (f"{each.path}:{each.line}: {each.message}" for each in found[:3])
            print(head, *lines, sep="\n    ", flush=True)
        yield "with tests" if any(map(is_collected, files)) else "others", verdict(found)


def texts_of(clone: Path, blobs: dict[str, str]) -> Texts:
    there = {name: blob for name, blob in blobs.items() if blob.strip("0") and bears_on_tests(name)}
    contents = Repository(clone).contents(there.values())
    return {
        name: data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        for name, data in zip(there, contents, strict=True)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=("plant", "replay"))
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE")
    parser.add_argument("--each", type=int, default=3, metavar="N", help="tests of each clone")
    parser.add_argument("--last", type=int, default=100, metavar="N", help="commits of each clone")
    arguments = parser.parse_args()
    tried, flagged, refused = Counter(), Counter(), Counter()
    for clone in (each.resolve() for each in arguments.clones):
        if arguments.task == "plant":
            outcomes = plant(clone, arguments.each)
        else:
            outcomes = islice(replay(clone, arguments.last), arguments.last)
        for kind, outcome in outcomes:
            tried.update([kind, "In all"])
            flagged.update([kind, "In all"] * (outcome != "missed"))
            refused.update([kind, "In all"] * (outcome == "refused"))
    for kind, count in sorted(tried.items(), reverse=True):
        share = f"{flagged[kind]} of {count} flagged ({flagged[kind] / count:.1%})"
        print(f"{kind}: {share}, {refused[kind]} refused by the commit hook")


if __name__ == "__main__":
    main()
