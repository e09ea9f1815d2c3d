"""The ref that a GitHub workflow's event is to be compared with."""

import os
from pathlib import Path
from typing import Any

from aigi_scorer._decoding import parse_json, read_text
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.git import Repository


def base_of_event(repository: Repository | None) -> str | None:
    """None for an event that brings no change, such as a schedule: then all the code is judged."""
    if not (path := os.environ.get("GITHUB_EVENT_PATH")):
        raise ScorerError("--since-event is for GitHub workflows: GITHUB_EVENT_PATH is not set")
    if repository is None:
        raise ScorerError("--since-event needs a git checkout, with `fetch-depth: 0`")
    match event := parse_json(read_text(Path(path)), path):
        case {"pull_request": dict(request)}:
            return _of_pull_request(request, repository)
        case {"merge_group": {"base_sha": str(base)}}:
            return base
        case {"before": str(before)}:
            return _of_push(before, event, repository)
    return None


def _of_pull_request(request: dict[str, Any], repository: Repository) -> str:
    """The event's `base.sha` may be older than the merge that is checked out."""
    head, base = request.get("head", {}).get("sha"), request.get("base", {})
    second_parent = repository.commit("HEAD^2")
    if second_parent and second_parent == head:
        return "HEAD^1"
    is_target = os.environ.get("GITHUB_EVENT_NAME") == "pull_request_target"
    if is_target and not (head and repository.is_in_history(head)):
        raise ScorerError("the pull request's code is not checked out: use `pull_request`")
    branch = f"refs/remotes/origin/{base.get('ref')}"
    return branch if repository.commit(branch) else str(base.get("sha"))


def _of_push(before: str, event: dict[str, Any], repository: Repository) -> str | None:
    """A new branch has no commit before it, and a forced push has one that is gone."""
    default = event.get("repository", {}).get("default_branch")
    is_of_a_branch = default and event.get("ref") != f"refs/heads/{default}"
    branch = f"refs/remotes/origin/{default}" if is_of_a_branch else None
    if not repository.commit(before):
        return before if before.strip("0") and repository.is_shallow() else branch
    # What a branch merges in from the default one is not its own.
    return branch if branch and repository.has_merged(before) else before
