"""No output depends on the processes, the order of files, the hash seed or the cache."""

import json

from aigi_scorer.pipeline import workers as _workers

EVERY = ("--format", "json", "--report", "html=/dev/stdout", "--report", "sarif=/dev/stdout")
PATHS = ["app", "tests", "parity", "answer.md"]


def test_a_report(start, write, files):
    def check(seed, *words):
        out, err = start("check", *words, *EVERY, env={"PYTHONHASHSEED": str(seed)}).communicate()
        assert err == b""
        return out

    write(files)
    plain = check(1, *PATHS, "--no-cache", "--jobs", 1)
    assert b"command-injection" in plain
    assert check(2, *PATHS, "--jobs", 2) == plain, "filling the cache"
    assert check(3, *PATHS, "--jobs", 1) == plain, "from the kept reply"
    assert check(4, *reversed(PATHS), "--jobs", 2) == plain, "from the kept facts"


def test_a_scores_file(start, write, files):
    def layer(seed, jobs):
        fixed = {"PYTHONHASHSEED": str(seed), "SOURCE_DATE_EPOCH": "0"}
        start("layer", "--files", "app", "tests", "--jobs", jobs, env=fixed).communicate()
        return (folder / "scores_LS1.json").read_bytes()

    folder = write(files | {"reflection_LS1.md": "No issues."})
    first = layer(1, 1)
    (folder / "scores_LS1.json").unlink()
    assert layer(2, 2) == first


def test_batch(run, files):
    texts = {name: text for name, text in files.items() if isinstance(text, str)}
    lines = "".join(json.dumps({"id": n, "files": {n: text}}) + "\n" for n, text in texts.items())
    alone = run("batch", "--jobs", 1, stdin=lines).out
    assert [json.loads(line)["id"] for line in alone.splitlines()] == list(texts)
    assert run("batch", "--jobs", 2, stdin=lines).out == alone


def test_workers_that_are_not_forked(run, write, files, monkeypatch):
    """As on macOS and Windows."""
    write(files)
    monkeypatch.setattr(_workers, "_START", "spawn")
    words = ("check", "app", "--no-cache", "--format", "json", "--jobs")
    assert run(*words, 2) == run(*words, 1)


def test_runs_that_share_a_cache_at_one_time(start, write, files, run):
    write(files)
    both = [start("check", "app", "--jobs", 1, "--format", "json") for _ in range(2)]
    outs = [each.communicate()[0].decode() for each in both]
    assert outs == [run("check", "app", "--format", "json", "--no-cache").out] * 2
