"""The git repository that a pipeline can install this copy from."""

import json
import re
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from msgspec import Struct

from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.git import Repository


class Origin(Struct, frozen=True):
    url: str
    revision: str

    @property
    def requirement(self) -> str:
        """As pip takes it, which knows no `git@host:path`."""
        url = re.sub(r"^([\w.-]+@[\w.-]+):", r"ssh://\1/", self.url.removeprefix("git+"))
        return f"git+{url}@{self.revision}"


def own_origin() -> Origin:
    """The name is not ours on any package index, so an install by name is never written."""
    with suppress(PackageNotFoundError, ScorerError):
        match json.loads(distribution("aigi-scorer").read_text("direct_url.json") or "null"):
            case {"url": str(url), "vcs_info": {"vcs": "git", "commit_id": str(commit)}}:
                if origin := _reachable(url, commit):
                    return origin
            case {"url": str(url), "dir_info": dict()}:
                if origin := _of_clone(Path(url2pathname(urlsplit(url).path))):
                    return origin
    raise ScorerError(
        "this copy came from no repository that a workflow could reach: give --repo URL --rev TAG"
    )


def _of_clone(folder: Path) -> Origin | None:
    repository = Repository.around(folder)
    pushed = repository.pushed_head() if repository and repository.top == folder else None
    return _reachable(*pushed) if pushed else None


def _reachable(url: str, commit: str) -> Origin | None:
    """Over HTTPS and with no credentials: a runner has no key, and the file is committed."""
    remote = r"(?:https://(?:[^/]*@)?([^/]+)/|ssh://(?:[^/]*@)?([^/:]+)/|\w+@([^/:]+):)(.+)"
    found = re.fullmatch(remote, url)
    return found and Origin(f"https://{found[1] or found[2] or found[3]}/{found[4]}", commit)
