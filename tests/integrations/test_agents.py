"""`init` and the MCP server."""

import asyncio
import json
import os
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from ruamel.yaml import YAML

from samples import INJECTS, block

AGENTS = ("roo", "kilo", "claude", "codex", "cursor", "gemini", "copilot", "agents")
TARGETS = (*AGENTS, "husky", "lint-staged", "pre-commit", "github")
MODES = {
    "customModes": [
        {"slug": "critic", "name": "🔍 Critic", "roleDefinition": "Reviews.", "groups": ["read"]},
        {
            "slug": "scorer",
            "name": "Mine",
            "roleDefinition": "Scores.",
            "customInstructions": "Be brief.",
            "groups": ["read", ["edit", {"fileRegex": "json$"}]],
        },
    ]
}


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("target", TARGETS)
def test_a_dry_run_changes_nothing_and_nor_does_a_second_run(run, target):
    origin = ("--repo", "https://example.com/scorer", "--rev", "v1") * (target == "github")
    assert "aigi-scorer" in run("init", target, "--dry-run", *origin).out
    assert everything() == {}
    assert "Created" in run("init", target, *origin).out
    once = everything()
    assert "Unchanged" in run("init", target).out
    assert everything() == once


@pytest.mark.parametrize("is_yaml", [False, True])
def test_roo_merges_into_the_scorer_mode(run, write, is_yaml):
    folder = write(
        {".roomodes": json.dumps(MODES, indent=2), ".roo/rules-scorer/rules.md": "Mine."}
    )
    if is_yaml:
        YAML().dump(MODES, folder / ".roomodes")
        write({".roomodes": "# My modes\n" + (folder / ".roomodes").read_text(encoding="utf-8")})
    run("init", "roo")
    text = (folder / ".roomodes").read_text(encoding="utf-8")
    critic, scorer = (YAML().load(text) if is_yaml else json.loads(text))["customModes"]
    assert (critic, text.startswith("# My modes")) == (MODES["customModes"][0], is_yaml)
    assert (scorer["name"], scorer["groups"]) == (
        "Mine",
        ["read", ["edit", {"fileRegex": "json$"}], "command"],
    )
    assert scorer["customInstructions"].startswith("Run `aigi-scorer layer`")
    assert scorer["customInstructions"].endswith("Be brief.")
    theirs, ours = (path.read_text() for path in sorted(folder.glob(".roo/rules-scorer/*")))
    assert theirs == "Mine."
    assert all(
        word in ours for word in ("HALT", "proceed_to_code", "new_task", "attempt_completion")
    )


def test_roo_does_not_hide_a_single_rules_file(run, write):
    folder = write({".roorules-scorer": "Mine.\r\n"})
    run("init", "roo")
    assert (folder / ".roorules-scorer").read_bytes().startswith(b"Mine.\r\n\r\n<!--")
    assert not (folder / ".roo/rules-scorer").exists()


def test_other_hooks_agents_and_comments_are_kept(run, write):
    config = "# Ours\nrepos:\n-   repo: meta  # built in\n    hooks:\n    -   id: identity\n"
    settings = {"model": "x", "hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": []}]}}
    agent = "---\nmode: primary\n---\nMine.\n"
    folder = write(
        {
            ".pre-commit-config.yaml": config,
            ".claude/settings.json": json.dumps(settings),
            ".kilo/agents/scorer.md": agent,
        }
    )
    for target in ("claude", "kilo"):
        run("init", target)
    run("init", "pre-commit", "--repo", "https://example.com/scorer", "--rev", "v1")
    assert (
        (folder / ".pre-commit-config.yaml")
        .read_text()
        .startswith(config + "-   repo: https://example.com/scorer\n")
    )
    merged = json.loads((folder / ".claude/settings.json").read_bytes())
    assert (merged["model"], len(merged["hooks"]["PostToolUse"])) == ("x", 2)
    _, front, body = (folder / ".kilo/agents/scorer.md").read_text().split("---\n")
    assert (YAML().load(front)["mode"], body.startswith("Mine.\n")) == ("primary", True)


@pytest.mark.parametrize("content", ["{oops", "a: [", "- 1", "customModes: 3"])
def test_a_file_that_cannot_be_merged_is_left_alone(run, write, content):
    write({".roomodes": content})
    outcome = run("init", "roo")
    assert (outcome.code, outcome.err.count("\n"), ".roomodes" in outcome.err) == (2, 1, True)
    assert everything() == {Path(".roomodes"): content.encode()}


def client_in(folder):
    words = ["-m", "aigi_scorer", "mcp"]
    server = StdioServerParameters(
        command=sys.executable, args=words, cwd=folder, env={**os.environ}
    )
    return Client(server)


def test_the_server_takes_test_results(write):
    case = '<testcase classname="test_a" name="test_sum"><failure message="no"/></testcase>'
    test = "def test_sum():\n    assert sum([1]) == 2\n"
    folder = write({"test_a.py": test, "run.xml": f"<testsuite>{case}</testsuite>"})
    given = {"test_results": ["run.xml"]}

    async def session():
        async with client_in(folder) as client:
            code = await client.call_tool("score-code", given | {"paths": ["test_a.py"]})
            return code, await client.call_tool("score-layer", given)

    code, layer = (each.structured_content for each in asyncio.run(session()))
    assert code["findings"][0]["rule"] == layer["blockers"][0]["kind"] == "failing-test"


def test_the_server_keeps_its_analysis_and_sees_an_edit(write, cache):
    folder = write({"aigi-scorer.toml": "", "a.py": INJECTS})

    async def session():
        async with client_in(folder) as client:
            before = await client.call_tool("score-code", {"paths": ["."]})
            write({"a.py": "print(totl)\n"})
            return before, await client.call_tool("score-code", {"paths": ["."]})

    rules = [each.structured_content["findings"][0]["rule"] for each in asyncio.run(session())]
    assert rules == ["sql-injection", "undefined-name"]
    assert any(each.is_file() for each in cache.rglob("*"))


def test_the_server_scores_explains_and_stays_in_the_project(write):
    folder = write(
        {"outside/a.py": INJECTS, "p/aigi-scorer.toml": "", "p/responses_LS1.md": block(INJECTS)}
    )
    (folder / "p/link").symlink_to(folder / "outside")
    calls = [
        ("score-layer", {}),
        ("score-code", {"files": {"a.py": INJECTS}}),
        ("score-code", {"paths": ["responses_LS1.md"]}),
        ("explain", {"rule": "stub"}),
        ("rank-answers", {"answers": {"a": block(INJECTS), "b": {"b.py": "print(input())"}}}),
        ("rank-answers", {"paths": ["responses_LS1.md", "link"]}),
        ("score-layer", {"folder": "../outside"}),
        ("score-layer", {"files": ["link/a.py"]}),
        ("score-code", {"paths": [str(folder / "outside")]}),
    ]

    async def session():
        async with client_in(folder / "p") as client:
            return [await client.call_tool(name, arguments) for name, arguments in calls]

    layer, text, path, rule, ranking, *refused = asyncio.run(session())
    assert (layer.structured_content["reason"], (folder / "p/scores_LS1.json").exists()) == (
        "blocked",
        True,
    )
    assert [each.structured_content["findings"][0]["rule"] for each in (text, path)] == [
        "sql-injection"
    ] * 2
    assert ranking.structured_content["best"] == ["b"]
    assert ranking.structured_content["answers"][1]["blockers"][0]["rule"] == "sql-injection"
    assert "stands in for work" in rule.content[0].text
    assert all(each.is_error and "outside the project" in each.content[0].text for each in refused)
    assert [path.name for path in (folder / "outside").iterdir()] == ["a.py"]
