"""The action's own scripts, and the workflow that `init` writes, under the events of GitHub."""

import json
import os
import re
import subprocess
import sys
from importlib.metadata import PathDistribution
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from samples import CLEAN, INJECTS

ROOT = Path(__file__).parents[2]
ACTION = YAML().load(ROOT / "action.yml")
WORKFLOW = Path(".github/workflows/aigi-scorer.yml")
ORIGIN = ("--repo", "https://example.com/scorer", "--rev", "v1")


@pytest.fixture(params=["action", "workflow"])
def job(request, run, tmp_path, tmp_path_factory):
    """Run the scoring step, and give its exit code and the files that it refuses."""
    runner = tmp_path_factory.mktemp("runner")
    (runner / "aigi-scorer").symlink_to(sys.prefix)
    step = ACTION["runs"]["steps"][-1]
    if request.param == "workflow":
        run("init", "github", *ORIGIN)
        step = YAML().load(WORKFLOW)["jobs"]["score"]["steps"][-2]
        WORKFLOW.unlink()

    def job(name, event, **inputs):
        (runner / "event.json").write_text(json.dumps(event))
        given = {key: each["default"] for key, each in ACTION["inputs"].items()} | inputs
        variables = {
            key: given[re.fullmatch(r"\$\{\{ inputs\.(\S+) }}", text)[1]]
            for key, text in step.get("env", {}).items()
        }
        variables |= {"GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": str(runner / "event.json")}
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", step["run"]],
            env=os.environ | variables | {"RUNNER_TEMP": str(runner)},
            capture_output=True,
            text=True,
        )
        return done.returncode, re.findall(r"::error file=([^,]+)", done.stdout)

    return job


@pytest.fixture
def head(git):
    return lambda ref="HEAD": git("rev-parse", ref).strip()


@pytest.mark.parametrize("checks_out_the_merge", [True, False])
def test_a_pull_request_is_not_blamed_for_main(job, git, commit, head, checks_out_the_merge):
    commit({"a.py": CLEAN})
    base = {"sha": head(), "ref": "main"}
    git("branch", "work")
    commit({"mains.py": INJECTS})
    git("update-ref", "refs/remotes/origin/main", "main")
    git("checkout", "work")
    commit({"mine.py": INJECTS})
    git("checkout", "--detach", "main" if checks_out_the_merge else "work")
    git("merge", "--no-edit", "work" if checks_out_the_merge else "main")
    request = {"base": base, "head": {"sha": head("work" if checks_out_the_merge else "HEAD")}}
    assert job("pull_request", {"pull_request": request}) == (1, ["mine.py"])
    git("checkout", "main")
    assert job("pull_request_target", {"pull_request": request}) == (2, [])


def test_other_events_gate_what_they_bring(job, git, commit, head):
    commit({"old.py": INJECTS})
    before = head()
    git("update-ref", "refs/remotes/origin/main", "main")
    commit({"new.py": INJECTS})
    push = {"repository": {"default_branch": "main"}, "ref": "refs/heads/work"}
    for name, event in (
        ("merge_group", {"merge_group": {"base_sha": before}}),
        ("push", push | {"before": before}),
        ("push", push | {"before": "0" * 40}),
        ("push", push | {"before": "1" * 40}),
    ):
        assert job(name, event) == (1, ["new.py"])
    first = push | {"before": "0" * 40, "ref": "refs/heads/main"}
    assert job("push", first) == job("schedule", {}) == (1, ["new.py", "old.py"])


@pytest.mark.parametrize("job", ["action"], indirect=True)
def test_the_action_keeps_its_inputs_as_text(job, commit, write, tmp_path):
    commit({"src/old.py": INJECTS})
    write({"$(touch made)/new.py": INJECTS})
    inputs = {"paths": "src\n$(touch made)\n", "since": "HEAD", "reports": "sarif=a b.sarif"}
    assert job("push", {}, **inputs) == (1, ["$(touch made)/new.py"])
    names = {path.name for path in tmp_path.iterdir()}
    assert names == {".git", "src", "$(touch made)", "a b.sarif"}


def test_the_action_leaves_the_jobs_environment_alone():
    scripts = "".join(step.get("run", "") for step in ACTION["runs"]["steps"])
    assert not re.search(r"GITHUB_(?:PATH|ENV)\b", scripts)


def test_the_action_and_the_workflow_pass_actionlint(run, write, git, outside):
    assert run("init", "github", *ORIGIN).code == 0
    uses = "on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n"
    uses += "    steps:\n      - uses: ./\n        with: {fail-on: low}\n"
    write({"action.yml": (ROOT / "action.yml").read_bytes(), ".github/workflows/use.yml": uses})
    done = subprocess.run([outside("actionlint")], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.fixture
def installed_from(monkeypatch, tmp_path_factory):
    """As pip records it."""

    def installed_from(record):
        folder = tmp_path_factory.mktemp("site")
        if record:
            (folder / "direct_url.json").write_text(json.dumps(record))
        found = PathDistribution(folder)
        monkeypatch.setattr("aigi_scorer.setup.origin.distribution", lambda _: found)

    return installed_from


@pytest.mark.parametrize(
    "url", ["https://example.com/a/b", "https://me:pw@example.com/a/b", "ssh://git@example.com/a/b"]
)
def test_the_workflow_installs_from_where_this_copy_came_from(run, installed_from, url):
    installed_from({"url": url, "vcs_info": {"vcs": "git", "commit_id": "abc123"}})
    assert run("init", "github").code == 0
    assert '"pip install git+https://example.com/a/b@abc123"' in WORKFLOW.read_text()


def test_a_clone_will_do_once_its_commit_is_pushed(
    run, installed_from, git, commit, head, tmp_path
):
    installed_from({"url": tmp_path.as_uri(), "dir_info": {}})
    commit({"a.py": CLEAN})
    git("remote", "add", "origin", "git@example.com:a/b.git")
    assert run("init", "github").code == 2
    git("update-ref", "refs/remotes/origin/main", "main")
    assert run("init", "github").code == 0
    assert f"git+https://example.com/a/b.git@{head()}" in WORKFLOW.read_text()


@pytest.mark.parametrize(
    "record", [None, {"url": "file:///a", "vcs_info": {"vcs": "git", "commit_id": "abc123"}}]
)
def test_with_no_such_place_it_asks_for_one(run, installed_from, record):
    installed_from(record)
    outcome = run("init", "github")
    assert (outcome.code, "--repo URL" in outcome.err, WORKFLOW.exists()) == (2, True, False)


def test_a_workflow_that_installs_by_name_is_mended(run, write):
    run("init", "github", *ORIGIN)
    new = WORKFLOW.read_text()
    old = new.replace("git+https://example.com/scorer@v1", "aigi-scorer==0.1.0")
    old = old.replace("--since-event", '--since "$BASE"').replace(
        "      - uses: actions/upload",
        "        env:\n          BASE: ${{ github.event.pull_request.base.sha }}\n"
        "      - uses: actions/upload",
    )
    write({WORKFLOW: "# Mine.\n" + old})
    run("init", "github", *ORIGIN)
    assert WORKFLOW.read_text() == "# Mine.\n" + new


def test_another_origin_replaces_the_first_and_none_may_hold_credentials(run):
    run("init", "github", *ORIGIN)
    assert run("init", "github", "--repo", "https://me:pw@example.com/b", "--rev", "v2").code == 2
    run("init", "github", "--repo", "https://example.com/b", "--rev", "v2")
    assert re.findall(r"git\+[^\"]+", WORKFLOW.read_text()) == ["git+https://example.com/b@v2"]
