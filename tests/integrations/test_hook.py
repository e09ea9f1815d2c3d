"""The hook, under the real pre-commit."""

import json
import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from samples import CLEAN, INJECTS, SLOW, block

MANIFEST = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
CALLER = "from flask import request\nfrom shell import ping\n"
CALLER += "def view():\n    return ping(request.args['host'])\n"
CALLEE = "import os\n\ndef ping(host):\n    return os.system('ping ' + host)\n"


def branching(count):
    return "def fee(a):\n" + "".join(f"    if a.k{n}:\n        a.add({n})\n" for n in range(count))


def call(*words):
    done = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return done.returncode, done.stdout


@pytest.fixture
def hooked(run, commit):
    assert run("init", "pre-commit").code == 0
    commit({"old.py": INJECTS, "wide.py": branching(20)})
    assert call("pre-commit", "install")[0] == 0


def test_the_manifest_is_valid_and_is_what_init_installs(hooked):
    assert call("pre-commit", "validate-manifest", MANIFEST)[0] == 0
    published, with_types = YAML().load(MANIFEST)
    differing = {key for key in with_types if with_types[key] != published.get(key)}
    assert differing == {"id", "description", "additional_dependencies"}
    assert published.keys() < with_types.keys()
    (installed,) = YAML().load(Path(".pre-commit-config.yaml"))["repos"][0]["hooks"]
    assert all(published[key] == installed[key] for key in installed if key != "language")


def test_a_commit_answers_only_for_what_it_adds(hooked, commit, write, git):
    commit({"aigi-scorer.toml": "complexity_max = 15"})
    write({"old.py": "# moved\n" + INJECTS + SLOW, "wide.py": branching(19)})
    assert call("git", "commit", "--all", "--message", "fine")[0] == 0
    write({"notes.md": block(INJECTS), "wide.py": branching(29)})
    git("add", "--all")
    before = git("status", "--porcelain", "--ignored")
    code, printed = call("git", "commit", "--message", "worse")
    assert code == 1
    assert "notes.md:6: critical sql-injection" in printed
    assert (
        "cyclomatic complexity of 30; complexity_max is 15, and its flow complexity was 19"
        in printed
    )
    assert "old.py" not in printed
    assert git("status", "--porcelain", "--ignored") == before


def test_with_all_files_all_counts_but_the_baseline(hooked, run, write, git):
    assert call("pre-commit", "run", "--all-files")[0] == 1
    write({"notes.txt": "unrelated"})
    git("add", "--all")
    assert call("pre-commit", "run", "--all-files")[0] == 1
    run("check", "--update-baseline")
    assert call("pre-commit", "run", "--all-files")[0] == 0


def test_in_ci_it_goes_from_the_from_ref(hooked, commit):
    commit({"old.py": INJECTS + CLEAN})
    assert call("pre-commit", "run", "--from-ref", "HEAD~1", "--to-ref", "HEAD")[0] == 0
    commit({"new.py": INJECTS})
    assert call("pre-commit", "run", "--from-ref", "HEAD~2", "--to-ref", "HEAD")[0] == 1


def test_the_verdict_is_the_same_however_files_are_batched(run, commit, write, git):
    commit({"a.py": CLEAN})
    names = sorted({"view.py": CALLER, "shell.py": CALLEE, "b.py": INJECTS, "c.py": SLOW})
    write({"view.py": CALLER, "shell.py": CALLEE, "b.py": INJECTS, "c.py": SLOW})
    git("add", "--all")

    def findings(*batch):
        return {line for line in run("hook", *batch).out.splitlines() if " points)" in line}

    assert findings(*names) == {line for name in names for line in findings(name)} != set()


def test_what_is_left_out_is_named_even_when_the_commit_passes(hooked, write, git):
    write({"aigi-scorer.toml": 'exclude = ["old/"]', "old/a.py": INJECTS})
    write({"b.py": "# @generated\n" + branching(30), "reflection_LS1.md": block(INJECTS)})
    git("add", "--all")
    code, printed = call("git", "commit", "--message", "fine")
    assert code == 0
    assert "Skipped old/a.py: excluded by the settings" in printed
    assert "Skipped b.py: marked as generated" in printed


def test_a_file_that_pre_commit_holds_back_and_an_untracked_one_are_not_judged(hooked, write, git):
    config = Path(".pre-commit-config.yaml")
    config.write_text("exclude: ^legacy/\n" + config.read_text())
    write({"legacy/a.py": INJECTS, "fine.py": CLEAN})
    git("add", "--all")
    write({"draft.py": INJECTS})
    assert call("git", "commit", "--message", "fine")[0] == 0


def test_a_file_that_it_is_given_is_judged_wherever_it_is(run, commit, write):
    commit({".gitignore": "out/\n"})
    write({"out/a.py": INJECTS, ".tools/a.py": INJECTS})
    assert [run("hook", name).code for name in ("out/a.py", ".tools/a.py")] == [1, 1]


def test_a_commit_that_only_deletes_is_judged(hooked, commit, git):
    commit({"prices.py": CLEAN, "till.py": "from prices import total\nprint(total([1], 1))\n"})
    git("rm", "prices.py")
    code, printed = call("git", "commit", "--message", "tidy")
    assert (code, "till.py:1: high deleted-module" in printed) == (1, True)


def test_it_does_not_run_on_a_commit_message(hooked, write, git):
    call("pre-commit", "install", "--hook-type", "commit-msg")
    write({"fine.py": CLEAN})
    git("add", "--all")
    assert call("git", "commit", "--message", "fine")[1].count("hook id: aigi-scorer") == 1


@pytest.mark.parametrize("name", ["old.py", "new.py"])
def test_a_push_of_another_branch_is_judged_as_that_branch_is(hooked, git, commit, tmp_path, name):
    remote = tmp_path.with_name(f"{tmp_path.name}.git")
    git("clone", "--bare", ".", remote)
    git("remote", "add", "origin", remote)
    git("fetch", "origin")
    for branch, code in (("bad", CALLEE + "ping(input())\n"), ("good", CLEAN)):
        git("checkout", "-b", branch, "main")
        commit({name: code})
    call("pre-commit", "install", "--hook-type", "pre-push")
    git("checkout", "main")
    code, printed = call("git", "push", "origin", "bad")
    assert (code, f"{name}:4: critical command-injection" in printed) == (1, True)
    git("checkout", "bad")
    assert call("git", "push", "origin", "good")[0] == 0
    assert git("status", "--porcelain") == ""


def test_what_a_merge_brings_from_main_is_not_new(hooked, git, commit, tmp_path):
    git("branch", "work")
    commit({"mains.py": CALLEE})
    git("checkout", "work")
    commit({"mine.py": CLEAN})
    git("clone", "--bare", ".", remote := tmp_path.with_name(f"{tmp_path.name}.git"))
    git("remote", "add", "origin", remote)
    git("fetch", "origin")
    call("pre-commit", "install", "--hook-type", "pre-merge-commit", "--hook-type", "pre-push")
    for words in (("merge", "--no-edit", "main"), ("push", "origin", "work")):
        code, printed = call("git", *words)
        assert (code, "Gate passed" in printed) == (0, True)


def test_it_judges_what_is_staged_and_not_the_working_tree(run, commit, write, git):
    commit({"prices.py": CLEAN, "till.py": "from prices import total\nprint(total([1], 1))\n"})
    write({"a.py": INJECTS})
    git("add", "a.py")
    write({"a.py": CLEAN})
    assert run("hook").code == 1
    git("add", "a.py")
    write({"a.py": INJECTS})
    assert run("hook").code == 0
    git("add", "a.py")
    git("rm", "--cached", "prices.py", "a.py")
    assert "deleted-module" in run("hook").out


def test_a_new_submodule_has_a_history_of_its_own(run, commit, git, tmp_path):
    commit({"a.py": INJECTS})
    git("clone", "--bare", ".", library := tmp_path.with_name(f"{tmp_path.name}.git"))
    git("-c", "protocol.file.allow=always", "submodule", "add", library, "lib")
    assert (run("hook").code, run("check", "--since", "HEAD").code) == (0, 0)


def test_a_packages_broken_settings_stop_only_the_change_that_touches_them(run, write, git):
    write({"a/aigi-scorer.toml": "flor = 1\n", "a/a.py": CLEAN})
    git("add", "--all")
    assert "a/aigi-scorer.toml:1: high not-analysed" in run("hook").out
    assert "did you mean floor" in run("check").err
    git("commit", "--message", "work")
    write({"b.py": CLEAN})
    git("add", "--all")
    assert (run("hook").code, run("check", "--since", "HEAD").code) == (0, 0)


def test_it_works_in_a_linked_worktree(hooked, git, tmp_path, monkeypatch):
    git("worktree", "add", other := tmp_path.with_name(f"{tmp_path.name}-other"))
    monkeypatch.chdir(other)
    (other / "old.py").write_text("# moved\n" + INJECTS)
    assert call("git", "commit", "--all", "--message", "fine")[0] == 0
    (other / "wide.py").write_text(INJECTS)
    assert call("git", "commit", "--all", "--message", "worse")[0] == 1


def test_init_adds_the_hook_to_preks_own_file(run, write, git, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PREK_HOME", str(tmp_path_factory.mktemp("prek")))
    mine = '# Mine.\n[[repos]]\nrepo = "builtin"\nhooks = [{ id = "check-json" }]\n'
    write({"prek.toml": mine, "a.py": INJECTS})
    assert "Updated prek.toml" in run("init", "pre-commit").out
    assert "Unchanged: prek.toml" in run("init", "pre-commit").out
    assert Path("prek.toml").read_text().startswith(mine)
    git("add", "--all")
    code, printed = call("prek", "run")
    assert (code, "critical sql-injection" in printed) == (1, True)
    write({"prek.toml": "repos = []\n"})
    assert run("init", "pre-commit").code == 2


def test_init_brings_an_earlier_local_hook_up_to_date(run, write):
    hook = "{id: aigi-scorer, name: a, entry: aigi-scorer hook, language: system, stages: [manual]}"
    write({".pre-commit-config.yaml": f"repos:\n- repo: local\n  hooks:\n  - {hook}\n"})
    run("init", "pre-commit")
    (now,) = YAML().load(Path(".pre-commit-config.yaml"))["repos"][0]["hooks"]
    assert (now["always_run"], now["stages"]) == (True, ["manual"])


def test_claude_is_told_of_what_its_edit_added(run, commit, write, tmp_path):
    commit({"a.py": INJECTS})
    write({"a.py": INJECTS + CLEAN, "b.py": INJECTS, "c.txt": "x"})

    def edited(name):
        return run(
            "claude-hook", stdin=json.dumps({"tool_input": {"file_path": str(tmp_path / name)}})
        )

    assert [edited(name).code for name in ("a.py", "b.py", "c.txt", "../elsewhere.py")] == [
        0,
        2,
        0,
        0,
    ]
    assert "b.py:5: critical sql-injection" in edited("b.py").err
    assert run("claude-hook", stdin="{").code == 1


def test_staged_and_unstaged_files_get_one_verdict(run, commit, write, git):
    commit({"old.py": CLEAN})
    write({"new.json": '{"port": 80,}\n'})
    git("add", "--all")
    outcome = run("hook", "new.json", "old.py")
    assert (outcome.code, outcome.out.count("Gate "), "passed" in outcome.out) == (1, 1, False)
