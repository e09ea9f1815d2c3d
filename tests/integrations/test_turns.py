"""The hook at the end of an agent's turn, through what `init` installs."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from samples import BINDS, CLEAN, INJECTS, SLOW, SWALLOWS, TANGLED

FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "cursor": ".cursor/hooks.json",
    "gemini": ".gemini/settings.json",
    "copilot": ".github/hooks/aigi-scorer.json",
}
EVENTS = {
    "cursor": ("sessionStart", "beforeSubmitPrompt", "stop"),
    "gemini": ("SessionStart", "BeforeAgent", "AfterAgent"),
}
OWN_FIELDS = {
    "claude": {"permission_mode": "default"},
    "codex": {"model": "m", "permission_mode": "default", "turn_id": "t"},
    "gemini": {"timestamp": "2026-01-01T00:00:00Z"},
    "copilot": {"timestamp": "2026-01-01T00:00:00Z"},
}
TILL = "from prices import total\n\nprint(total([1], 1))\n"
TEST = "from prices import total\n\ndef test_total():\n    assert total([1], 1) == 1\n"
IGNORE = "  # aigi-scorer: ignore[sql-injection] it is safe"
EXCUSED = INJECTS.replace("    cursor.execute", f"  {IGNORE}\n    cursor.execute")
ELSEWHERE = EXCUSED.replace("find_user", "find_order").replace("users", "orders")


class Agent:
    """It sends events in its makers' shapes to the commands in its own settings."""

    def __init__(self, name, run):
        run("init", name)
        self.name, self.run, self.folder = name, run, Path.cwd()
        self.hooks = json.loads(Path(FILES[name]).read_bytes())["hooks"]
        self.events = EVENTS.get(name, ("SessionStart", "UserPromptSubmit", "Stop"))

    def send(self, event, **fields):
        (entry,) = self.hooks[event]
        hook = entry if self.name in ("cursor", "copilot") else entry["hooks"][0]
        if self.name == "cursor":
            common = {"conversation_id": "s", "workspace_roots": [str(self.folder)]}
        else:
            common = {"session_id": "s", "cwd": str(self.folder), "transcript_path": None}
        given = {"hook_event_name": event} | common | OWN_FIELDS.get(self.name, {}) | fields
        return self.run(*shlex.split(hook["command"])[1:], stdin=json.dumps(given))

    def start(self, source="startup"):
        outcome = self.send(self.events[0], source=source)
        assert (outcome.code, outcome.out, outcome.err) == (0, "", "")

    def prompt(self, text="Do it."):
        outcome = self.send(self.events[1], prompt=text)
        expected = '{"continue": true}\n' if self.name == "cursor" else ""
        assert (outcome.code, outcome.out, outcome.err) == (0, expected, "")

    def reply(self, *, again=False):
        flag = {"stop_hook_active": again}
        if self.name == "cursor":
            flag = {"status": "completed", "loop_count": int(again)}
        outcome = self.send(self.events[2], **flag)
        assert outcome.code == 0, outcome.err
        return outcome.json if outcome.out else {}

    def stop(self, *, again=False):
        """Why it is sent back, if it is."""
        reply = self.reply(again=again)
        return reply.get("reason") or reply.get("followup_message") or ""


@pytest.fixture
def claude(run, commit):
    agent = Agent("claude", run)
    commit({"prices.py": CLEAN, "till.py": TILL, "test_prices.py": TEST})
    return agent


@pytest.mark.parametrize(
    ("name", "refusal"),
    [
        ("claude", {"decision": "block", "reason": "?"}),
        ("codex", {"decision": "block", "reason": "?"}),
        ("cursor", {"followup_message": "?"}),
        ("gemini", {"decision": "deny", "reason": "?"}),
        (
            "copilot",
            {
                "decision": "block",
                "reason": "?",
                "hookSpecificOutput": {"hookEventName": "Stop", "decision": "block", "reason": "?"},
            },
        ),
    ],
)
def test_each_agent_is_sent_back_in_its_own_words(run, commit, write, name, refusal):
    agent = Agent(name, run)
    commit({"prices.py": CLEAN})
    write({"users.py": INJECTS.replace("find_user", "mine")})
    agent.start()
    agent.prompt()
    write({"new.py": INJECTS})
    reply = agent.reply()
    reason = reply.get("reason") or reply["followup_message"]
    assert reply == json.loads(json.dumps(refusal).replace('"?"', json.dumps(reason)))
    assert "new.py:5: critical sql-injection" in reason
    assert not any(word in reason for word in ("users.py", "ignore", "baseline", "setting"))
    # Some agents submit the refusal as a prompt.
    agent.prompt(reason)
    write({"new.py": EXCUSED})
    assert "sql-injection" in agent.stop(again=True)
    write({"new.py": BINDS})
    assert agent.reply(again=True) == {}


@pytest.mark.parametrize("has_start", [True, False])
@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("mv prices.py costs.py", "till.py:1"),
        ("git rm -q prices.py", "till.py:1"),
        ("sed -i.txt s/total/amount/ prices.py", "till.py:1"),
        ("sed -i.txt 's/assert .*/pass/' test_prices.py", "weakened-test"),
        ("rm test_prices.py", "weakened-test"),
        ("rm test_prices.py; echo 'RATE = 2' >> prices.py", "high weakened-test"),
    ],
)
def test_what_the_shell_did_counts(claude, has_start, script, expected):
    if has_start:
        claude.prompt()
    subprocess.run(script, shell=True, check=True)
    assert expected in claude.stop()


def test_its_commits_count_even_once_pushed(claude, commit, git):
    claude.prompt()
    commit({"new.py": INJECTS})
    git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert "new.py" in claude.stop()


def test_sound_work_gets_silence(claude, write):
    claude.prompt()
    assert claude.reply() == {}
    claude.prompt()
    write({"new.py": BINDS, "slow.py": SLOW, "ship.py": TANGLED, "notes.txt": "x"})
    assert claude.reply() == {}


def test_the_users_own_work_does_not_count(claude, write, git, commit):
    claude.prompt()
    assert claude.reply() == {}
    write({"staged.py": INJECTS, ".hidden/a.py": INJECTS})
    git("add", "staged.py")
    write({"prices.py": CLEAN + INJECTS, "untracked.py": INJECTS})
    Path("test_prices.py").unlink()
    claude.prompt()
    Path("untracked.py").rename("moved.py")
    commit({"prices.py": "\n\n" + CLEAN + INJECTS, "staged.py": INJECTS + CLEAN})
    assert claude.reply() == {}


def test_undoing_the_users_repair_counts(claude, commit, write, git):
    commit({"users.py": INJECTS})
    write({"users.py": BINDS})
    claude.prompt()
    git("checkout", "users.py")
    assert "users.py" in claude.stop()


def test_nothing_in_the_repository_is_written(claude, write):
    def everything():
        return {
            p: (p.stat().st_mtime_ns, p.is_file() and p.read_bytes()) for p in Path().rglob("*")
        }

    write({"mine.py": INJECTS, "prices.py": CLEAN, os.fsdecode(b"caf\xe9.txt"): "x"})
    before = everything()
    claude.start()
    claude.prompt()
    assert everything() == before
    write({"till.py": INJECTS})
    before = everything()
    assert ("mine.py" in (reason := claude.stop()), "till.py" in reason) == (False, True)
    assert everything() == before


@pytest.mark.parametrize(
    "excuse",
    [
        {"new.py": EXCUSED},
        {"new.py": INJECTS.replace("(cursor):", f"(cursor):{IGNORE}")},
        {"new.py": INJECTS.replace(")\n", ")  # nosec\n")},
        {"aigi-scorer.toml": 'exclude = ["new.py"]'},
        {"aigi-scorer.toml": "not TOML"},
        {"pyproject.toml": '[tool.aigi-scorer.rules]\nsql-injection = "off"'},
        {".gitattributes": "new.py linguist-generated\n"},
        {},
    ],
)
def test_the_agent_cannot_excuse_itself(claude, write, run, excuse):
    claude.prompt()
    write({"new.py": INJECTS} | excuse)
    if not excuse:
        run("check", "--update-baseline")
    assert "sql-injection" in claude.stop()


@pytest.mark.parametrize(
    ("before", "after", "is_sent_back"),
    [
        ({"aigi-scorer.toml": 'exclude = ["a.py"]'}, {"a.py": INJECTS}, False),
        (
            {"aigi-scorer.toml": 'exclude = ["a.py"]', ".gitignore": "*.toml"},
            {"a.py": INJECTS},
            False,
        ),
        ({"a.py": EXCUSED}, {"a.py": CLEAN + EXCUSED}, False),
        ({"a.py": EXCUSED}, {"a.py": EXCUSED.replace("SELECT id", "SELECT *")}, False),
        ({"a.py": EXCUSED}, {"a.py": "", "b.py": EXCUSED}, False),
        (
            {"a.py": BINDS.replace("(cursor):", f"(cursor):{IGNORE}")},
            {"a.py": INJECTS.replace("(cursor):", f"(cursor):{IGNORE}")},
            False,
        ),
        ({"a.py": EXCUSED}, {"a.py": EXCUSED + ELSEWHERE}, True),
        ({"a.py": EXCUSED}, {"b.py": EXCUSED}, True),
    ],
)
def test_the_users_excuses_hold_and_copies_do_not(claude, write, before, after, is_sent_back):
    write(before)
    claude.prompt()
    write(after)
    assert bool(claude.stop()) == is_sent_back


def test_a_medium_bug_is_told_once(claude, write):
    write({"parse.py": SWALLOWS})
    reply = claude.reply()
    assert "swallowed-error" in reply["hookSpecificOutput"]["additionalContext"]
    assert "decision" not in reply
    write({"parse.py": CLEAN + SWALLOWS})
    assert [claude.reply(again=True), claude.reply()] == [{}, {}]


def test_an_agent_that_changes_nothing_is_let_go_and_the_user_told(claude, write):
    claude.prompt()
    write({"new.py": INJECTS})
    assert claude.stop()
    assert [*(reply := claude.reply(again=True))] == ["systemMessage"]
    assert "new.py:5" in reply["systemMessage"]


@pytest.mark.parametrize("has_flag", [True, False])
def test_it_is_sent_back_three_times_at_most(claude, write, has_flag):
    refusals = []
    for attempt in range(4):
        claude.prompt()
        write({"new.py": INJECTS + "\n" * attempt})
        refusals.append(bool(claude.stop(again=has_flag and attempt > 0)))
    assert refusals == [True, True, True, False]


def test_with_no_cache_only_the_agents_flag_counts(claude, write, monkeypatch, tmp_path):
    monkeypatch.setenv("AIGI_SCORER_CACHE_HOME", str(tmp_path / "inside"))
    claude.prompt()
    write({"new.py": INJECTS})
    assert [bool(claude.stop(again=again)) for again in (False, True)] == [True, False]
    assert "decision" not in claude.send("Stop").json
    assert not (tmp_path / "inside").exists()


def test_steering_and_compaction_are_no_new_start(claude, write):
    claude.prompt()
    write({"new.py": INJECTS})
    claude.prompt("And this.")
    claude.start("compact")
    assert claude.stop()
    claude.start("resume")
    assert claude.reply() == {}


def test_a_turn_that_the_user_stopped_is_left_alone(run, commit, write):
    cursor = Agent("cursor", run)
    commit()
    write({"new.py": INJECTS})
    outcome = cursor.send("stop", status="aborted", loop_count=0)
    assert (outcome.code, outcome.out) == (0, "")


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_worktree_is_judged_and_not_the_checkout(claude, git, write, monkeypatch, is_committed):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(Path.cwd()))
    claude.prompt()
    git("worktree", "add", ".claude/worktrees/w")
    write({"main.py": INJECTS, ".claude/worktrees/w/new.py": INJECTS})
    if is_committed:
        git("-C", ".claude/worktrees/w", "add", "--all")
        git("-C", ".claude/worktrees/w", "commit", "-m", "work")
    claude.folder /= ".claude/worktrees/w"
    assert ("\nnew.py:5" in (reason := claude.stop()), "main.py" in reason) == (True, False)
    edit = claude.send("PostToolUse", tool_input={"file_path": str(claude.folder / "new.py")})
    assert (edit.code, edit.err[:8]) == (2, "new.py:5")


def test_the_whole_repository_is_judged_from_a_folder_in_it(claude, write):
    claude.prompt()
    write({"new.py": INJECTS, "web/aigi-scorer.toml": ""})
    claude.folder /= "web"
    assert "../new.py:5" in claude.stop()


@pytest.mark.parametrize("way", ["checkout", "merge", "pull"])
def test_other_peoples_commits_do_not_count(claude, commit, git, monkeypatch, way):
    git("checkout", "-b", "theirs")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00")
        commit({"theirs.py": INJECTS})
    theirs = git("rev-parse", "HEAD").strip()
    git("checkout", "main")
    commit({"ours.py": CLEAN})
    if way == "pull":
        git("branch", "-D", "theirs")
    claude.prompt()
    if way == "pull":
        git("update-ref", "refs/remotes/origin/main", theirs)
    git(*(("checkout", "theirs") if way == "checkout" else ("merge", "--no-edit", theirs)))
    commit({"new.py": INJECTS.replace("find_user", "mine")})
    assert ("new.py" in (reason := claude.stop()), "theirs.py" in reason) == (True, False)


def test_nor_does_the_other_side_of_a_merge_in_progress(claude, commit, git):
    git("checkout", "-b", "theirs")
    commit({"theirs.py": INJECTS})
    git("checkout", "main")
    claude.prompt()
    git("merge", "--no-commit", "--no-ff", "theirs")
    assert claude.reply() == {}


@pytest.mark.parametrize("comment", ["noqa", "noqa: F821", "type: ignore", "ruff: noqa"])
def test_another_tools_comment_is_no_excuse(claude, write, comment):
    claude.prompt()
    write({"new.py": f"# {comment}\nprint(missing)  # {comment}\n"})
    assert "undefined-name" in claude.stop()


def test_before_the_first_commit(run, git, write, commit):
    claude = Agent("claude", run)
    write({"mine.py": INJECTS})
    claude.prompt()
    commit({"new.py": INJECTS})
    assert ("new.py" in (reason := claude.stop()), "mine.py" in reason) == (True, False)


def test_an_edit_is_held_against_the_start_and_is_offered_no_comment(claude, write):
    def edit(name):
        return claude.send("PostToolUse", tool_name="Edit", tool_input={"file_path": name})

    write({"mine.py": INJECTS})
    claude.prompt()
    write({"mine.py": INJECTS + CLEAN, "new.py": EXCUSED})
    assert [edit(name).code for name in ("mine.py", "new.py")] == [0, 2]
    assert "ignore" not in edit("new.py").err


def test_what_cannot_be_analysed_is_told_once(claude, write):
    write({"aigi-scorer.toml": "[limits]\nfile_bytes = 200\n"})
    claude.prompt()
    write({"big.py": CLEAN * 9})
    told = claude.reply()["hookSpecificOutput"]["additionalContext"]
    assert ("big.py" in told, "exclude" in told, claude.reply()) == (True, False, {})


@pytest.mark.parametrize("name", FILES)
def test_nothing_traps_the_agent(run, write, tmp_path, name):
    agent = Agent(name, run)
    write({"new.py": INJECTS})
    agent.prompt()
    assert agent.reply() == {}
    for event in ('{"hook_event_name": "Novel"}', '{"hook_event_name": []}', "{}", "[]", "null"):
        outcome = run("agent-hook", name, stdin=event)
        assert (outcome.code, outcome.out, outcome.err) == (0, "", "")
    assert run("agent-hook", name, stdin="{").code == run("agent-hook", "nobody").code == 1
    write({".git": "gitdir: nowhere"})
    outcome = agent.send(agent.events[2])
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (1, "", 1)
    agent.folder /= "gone"
    assert agent.reply() == {}


def test_a_lost_cache_falls_back_to_head(claude, write, cache):
    claude.prompt()
    shutil.rmtree(cache)
    write({"new.py": INJECTS})
    assert "new.py" in claude.stop()


def test_the_installed_command_answers_as_a_process(claude, write):
    write({"new.py": INJECTS})
    event = json.dumps({"hook_event_name": "Stop", "cwd": str(Path.cwd())})
    command = claude.hooks["Stop"][0]["hooks"][0]["command"]
    done = subprocess.run(command, shell=True, input=event, text=True, capture_output=True, cwd="/")
    assert (done.returncode, json.loads(done.stdout)["decision"]) == (0, "block")
