import json
import subprocess
import sys

import pytest

from samples import INJECTS, SLOW, block, report


def line(name, **files):
    return (
        json.dumps({"id": name, "files": {f"{key}.md": text for key, text in files.items()}}) + "\n"
    )


def answers(run, data):
    outcome = run("batch", stdin=data)
    assert outcome.code == 0
    return [json.loads(each) for each in outcome.out.splitlines()]


def test_each_line_is_scored_as_if_it_were_alone(run):
    texts = [
        block("from os import system\n"),
        block("def go(c):\n    return system(c)\n"),
        block(INJECTS),
        "Prose.",
    ]
    found = answers(run, "".join(line(n, answer=text) for n, text in enumerate(texts)))
    assert found == [{"id": n, **report(text, "answer.md")} for n, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("bad", "name", "cause"),
    [
        ("{oops", None, "line 2: not valid JSON"),
        ("[1]", None, "must be an object"),
        ('{"id": "x"}', "x", "files must be an object"),
        ('{"id": 7, "files": {"a.py": 3}}', 7, "a.py must be a string"),
        ('{"id": NaN, "files": {}}', None, "id must be"),
        ("[" * 100_000, None, "nested too deeply"),
    ],
    ids=range(6),
)
def test_a_bad_line_gets_an_error_and_the_run_goes_on(run, bad, name, cause):
    first, error, last = answers(run, line("a", a=block(SLOW)) + bad + "\n" + line("b", a=""))
    assert (first["status"], last["id"]) == ("scored", "b")
    assert (error["id"], error["status"]) == (name, "error")
    assert cause in error["error"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\r", "\n\n"])
def test_lines_however_they_were_saved(run, encoding, ending):
    text = json.dumps({"id": "é", "files": {"a.py": SLOW}}, ensure_ascii=False) + ending
    assert answers(run, (text * 2).encode(encoding)) == [{"id": "é", **report(SLOW)}] * 2


def test_an_answer_comes_before_the_next_line_is_sent(tmp_path):
    command = [sys.executable, "-m", "aigi_scorer", "batch"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as batch:
        for name in "ab":
            batch.stdin.write(line(name, a=block(SLOW)).encode())
            batch.stdin.flush()
            assert json.loads(batch.stdout.readline())["id"] == name
