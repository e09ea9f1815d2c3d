"""Add us to pre-commit, or to a repository's GitHub workflows."""

import json
import shlex
from collections.abc import Iterator

from aigi_analyzers.records import record
from aigi_scorer._version import __version__
from aigi_scorer.inputs.project import Project
from aigi_scorer.setup.changes import Change, Document, text_of

_WORKFLOW = """\
name: aigi-scorer
on:
  pull_request:
permissions:
  contents: read
jobs:
  score:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: {install}
      - run: >-
          aigi-scorer check --since "$BASE" --base-settings --format github
          --report html=aigi-scorer.html
        env:
          BASE: ${{{{ github.event.pull_request.base.sha }}}}
      - uses: actions/upload-artifact@v4
        if: ${{{{ !cancelled() }}}}
        with:
          name: aigi-scorer
          path: aigi-scorer.html
"""


@record()
class Origin:
    """A git repository to install us from."""

    url: str
    revision: str


def pre_commit(project: Project, origin: Origin | None) -> Iterator[Change]:
    name = ".pre-commit-config.yaml"
    config = Document(name, text_of(name, project))
    repositories = config.part(config.data, "repos", list)
    hooks = [
        hook for each in repositories if isinstance(each, dict) for hook in each.get("hooks") or ()
    ]
    if not any(isinstance(hook, dict) and hook.get("id") == "aigi-scorer" for hook in hooks):
        repositories.append(
            {"repo": origin.url, "rev": origin.revision, "hooks": [{"id": "aigi-scorer"}]}
            if origin
            else {"repo": "local", "hooks": [_installed_hook()]}
        )
    yield config.change()


def github(project: Project, origin: Origin | None) -> Iterator[Change]:
    name = ".github/workflows/aigi-scorer.yml"
    requirement = f"git+{origin.url}@{origin.revision}" if origin else f"aigi-scorer=={__version__}"
    install = json.dumps(f"pip install {shlex.quote(requirement)}")
    old = text_of(name, project)
    # Once it is there it is the user's.
    yield Change(name, old, old or _WORKFLOW.format(install=install))


def _installed_hook() -> dict[str, object]:
    """As in .pre-commit-hooks.yaml, but running the command that is on the PATH."""
    return {
        "id": "aigi-scorer",
        "name": "aigi-scorer",
        "entry": "aigi-scorer hook",
        "language": "system",
        "types": ["text"],
        "require_serial": True,
    }
