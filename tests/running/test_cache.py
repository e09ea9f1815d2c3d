import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import aigi_analyzers
import aigi_scorer
from aigi_scorer.cache import place
from aigi_scorer.cache.store import Store
from aigi_scorer.cli import _checking
from aigi_scorer.pipeline import gathering, serialisation
from samples import BINDS, CLEAN, INJECTS, SLOW, block, rules

JSON = ("--format", "json", "--jobs", 1)


@pytest.fixture
def analysed(monkeypatch):
    """The paths that have been analysed, as against recalled."""
    paths, real = [], serialisation.entries_of

    def entries_of(pieces, *options):
        paths.extend(piece.path for piece in pieces)
        return real(pieces, *options)

    monkeypatch.setattr(serialisation, "entries_of", entries_of)
    return paths


def entries(cache):
    return [path for path in cache.iterdir() if len(path.name) == 64]


def test_only_the_file_that_changed_is_analysed_again(run, write, analysed):
    folder = write({"a.py": INJECTS, "b.py": SLOW})
    assert run("check", *JSON).code == 1
    write({"a.py": BINDS})
    analysed.clear()
    assert run("check", *JSON).code == 0
    os.utime(folder / "b.py", (0, 0))
    run("check", "--jobs", 1)
    assert analysed == ["a.py"]


def test_an_empty_file_is_not_analysed_again(run, write, analysed):
    write({"a.py": SLOW, "shop/__init__.py": ""})
    run("check", *JSON)
    write({"a.py": BINDS})
    analysed.clear()
    run("check", *JSON)
    assert analysed == ["a.py"]


def test_long_plain_data_is_searched_again_only_when_it_changes(run, write, monkeypatch):
    words = "".join(f'"word{number}": "one", ' for number in range(1000))
    write({"a.py": SLOW, "en.json": f'{{{words}"last": "two"}}'})
    assert run("check", *JSON).code == 0
    with monkeypatch.context() as patched:
        patched.delattr(gathering, "is_measured")
        write({"a.py": BINDS})
        assert run("check", *JSON).code == 0
    write({"en.json": f'{{{words}"last" "two"}}'})
    assert "syntax-error" in run("check", *JSON).out


def test_keys_tell_apart_what_messagepack_cannot_hold(tmp_path):
    parts = ["a", "\udc80", "\udc81", 1 << 64, 1 << 65, Path("b"), Path("c"), Path("\udc80")]
    assert len(set(map(Store(tmp_path, "1").key, parts))) == len(parts)


def test_json_has_its_figures_after_a_run_that_did_not_need_them(run, write, analysed):
    write({"a.py": INJECTS, "b.py": SLOW})
    brief = run("check", "--jobs", 1)
    write({"a.py": BINDS})
    run("check", "--jobs", 1)
    assert analysed == ["a.py", "b.py", "a.py"]
    write({"a.py": INJECTS})
    assert run("check", *JSON).out == run("check", "--no-cache", *JSON).out
    assert run("check", "--no-cache", "--report", "json=../out.json").out == brief.out


def test_a_change_that_keeps_the_size_and_the_time_is_seen(run, write):
    path = write({"a.py": "print(repr(input()))\n"}) / "a.py"
    before = path.stat()
    assert run("check").code == 0
    write({"a.py": "print(eval(input()))\n"})
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert run("check").code == 1


def test_an_unchanged_tree_loads_no_analyser(run, start, write):
    write({"a.py": INJECTS, "picture.png": b"1"})
    first = run("check")
    write({"picture.png": b"22"})
    again = start("check", env={"PYTHONPROFILEIMPORTTIME": "1"}, text=True)
    out, imports = again.communicate()
    assert (again.returncode, out) == (1, first.out)
    assert "aigi_scorer.cache" in imports
    assert not [name for name in ("aigi_analyzers.analysis", "scoring.", "rich") if name in imports]


CHANGES = {
    "a new file": {"src/b.py": INJECTS},
    "a script with no suffix": {"src/tool": "#!/usr/bin/env python\nprint(eval(input()))\n"},
    "a secret in data": {"src/c.json": '{"password": "kX9$mQ2#vL8pZr4w"}'},
    "a setting": {"aigi-scorer.toml": "[weights]\nperformance = 5\n"},
    "a limit": {"aigi-scorer.toml": "[limits]\nnesting_depth = 1\n"},
    "an ignore file": {".gitignore": "a.py\n"},
    "a manifest above": {"requirements.txt": "flask==3.0\n"},
    "a vendored file that is imported": {"src/vendor/v.py": "print(eval(input()))\n"},
    "the coverage report": {"run.info": "SF:src/a.py\nDA:2,0\nDA:3,0\nend_of_record\n"},
}


@pytest.mark.parametrize("change", CHANGES)
def test_whatever_bears_on_a_report_is_in_its_key(run, write, change):
    write({"aigi-scorer.toml": "", "src/a.py": SLOW + "import vendor.v, flask\n"})
    write({"src/vendor/v.py": CLEAN, "run.info": "SF:src/a.py\nDA:2,1\nDA:3,1\nend_of_record\n"})
    words = ("check", "src", "--coverage", "run.info", *JSON)
    before = run(*words)
    write(CHANGES[change])
    assert before != run(*words) == run(*words, "--no-cache")


@pytest.mark.parametrize("folder", [".", "app"])
def test_a_kept_reply_is_held_against_every_file_that_was_read(
    run, write, files, monkeypatch, folder
):
    def opened_by_check():
        opened.clear()
        run("check", folder, *JSON)
        return {path for path in opened if path.is_relative_to(root) and path.is_file()}

    names = """go.mod Cargo.toml pom.xml build.gradle package.json tsconfig.json Dockerfile .env
    Makefile a.csproj .github/workflows/ci.yml run.log notes.txt a.vue a.rb""".split()
    others = {f"{at}{name}": "\n" for name in names for at in ("", "app/")}
    root = write({**files, **others, ".git/HEAD": "", "app/large.json": "[]" + " " * 300_000})
    opened, real = [], Path.open
    monkeypatch.setattr(
        Path, "open", lambda p, *a, **k: opened.append(p.resolve()) or real(p, *a, **k)
    )
    read = opened_by_check()
    monkeypatch.setattr(_checking, "checked", None)
    assert read and read <= opened_by_check()


def test_other_options_get_their_own_reply(run, write):
    write({"a.py": INJECTS})
    assert [run("check", *each).code for each in ((), ("--fail-on", "never"), ())] == [1, 0, 1]


def test_a_kept_reply_is_written_to_its_file_again(run, write):
    report = write({"a.py": SLOW}) / "out" / "found.sarif"
    run("check", "--report", f"sarif={report}")
    first = report.read_bytes()
    report.unlink()
    run("check", "--report", f"sarif={report}")
    assert report.read_bytes() == first


@pytest.mark.parametrize("added", ["site/ruff-99.0.dist-info", "ours/rules/new.py"])
def test_another_version_finds_nothing(run, write, analysed, monkeypatch, tmp_path_factory, added):
    installation = tmp_path_factory.mktemp("installation")
    (installation / added).parent.mkdir(parents=True)
    monkeypatch.syspath_prepend(installation / "site")
    monkeypatch.setattr(
        aigi_analyzers, "__path__", [*aigi_analyzers.__path__, f"{installation}/ours"]
    )
    monkeypatch.setattr(place, "_version", place._version.__wrapped__)
    write({"a.py": SLOW})
    run("check", *JSON)
    (installation / added).write_text("# New.\n")
    run("check", *JSON)
    assert analysed == ["a.py", "a.py"]


DAMAGE = {
    "emptied": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "edited": lambda data: data.replace(b"sql-injection", b"sql-rejection"),
    "noise": lambda data: bytes(range(256)),
}


@pytest.mark.parametrize("how", DAMAGE)
def test_a_damaged_cache_is_rebuilt(run, write, cache, how, monkeypatch):
    monkeypatch.setattr(place, "_version", place._version.__wrapped__)
    write({"a.py": INJECTS})
    first = run("check", *JSON)
    whole = {path: path.read_bytes() for path in entries(cache)}
    for path in cache.iterdir():
        path.write_bytes(DAMAGE[how](path.read_bytes()))
    assert run("check", *JSON) == first
    assert len(whole) == 7
    assert {path: path.read_bytes() for path in whole} == whole


def test_a_cache_that_cannot_be_made_is_done_without(run, write, cache):
    cache.write_text("in the way")
    write({"a.py": INJECTS})
    assert run("check") == run("check", "--no-cache")


def test_a_failure_is_not_kept(run, write, monkeypatch):
    folder = write({"a.py": SLOW})
    with monkeypatch.context() as patch:
        patch.setattr(tempfile, "tempdir", str(folder / "absent"))
        assert run("check", *JSON).json["status"] == "incomplete"
    assert run("check", *JSON).json["status"] == "scored"


def test_no_cache_and_layer_and_the_api_leave_it_alone(run, write, layer, cache):
    folder = write({"a.py": SLOW})
    run("check", "--no-cache")
    layer(block(SLOW), options=("--files", "a.py"))
    run("history")
    assert rules(aigi_scorer.score_paths(folder / "a.py").to_dict())
    assert not cache.exists()


def test_layer_analyses_what_the_cache_holds(run, write, layer, analysed):
    write({"a.py": SLOW})
    run("check", *JSON)
    layer(options=("--files", "a.py"))
    assert analysed == ["a.py", "a.py"]


@pytest.mark.parametrize("way", ["in the repository", "by a link in it", "open to others"])
def test_a_cache_that_others_could_fill_is_not_read(run, write, cache, analysed, monkeypatch, way):
    folder = write({".git/HEAD": "", "app/aigi-scorer.toml": "", "app/a.py": INJECTS})
    run("check", "app", *JSON)
    if way == "open to others":
        cache.chmod(0o777)
    else:
        monkeypatch.setenv("AIGI_SCORER_CACHE_HOME", str(folder / ".cache"))
        move = os.symlink if way == "by a link in it" else os.rename
        move(cache.parent, folder / ".cache")
    run("check", "app", *JSON)
    assert analysed == ["app/a.py", "app/a.py"]


@pytest.mark.skipif(sys.platform == "win32", reason="it has no modes")
def test_it_is_private_and_git_ignores_it(run, write, cache):
    write({"a.py": SLOW})
    run("check")
    subprocess.run(["git", "init", "--quiet", cache.parent], check=True)
    status = ["git", "-C", cache.parent, "status", "--porcelain"]
    assert entries(cache) and subprocess.check_output(status) == b""
    assert cache.stat().st_mode & 0o777 == 0o700
