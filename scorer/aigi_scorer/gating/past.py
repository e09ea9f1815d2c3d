"""A project as it stood at an earlier commit. Files go by their paths from its root."""

import os
import posixpath
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import islice

from msgspec.structs import replace

from aigi_analyzers.checkout import Checkout
from aigi_analyzers.languages import FAMILIES
from aigi_scorer._decoding import decode
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.files import read_named_text
from aigi_scorer.inputs.git import Repository
from aigi_scorer.inputs.identify import language_of_path
from aigi_scorer.inputs.manifests import bears_on_imports
from aigi_scorer.inputs.project import SETTINGS_FILES, Project
from aigi_scorer.inputs.tree import is_excluded
from aigi_scorer.matching.revisions import latest_versions
from aigi_scorer.pipeline.analyser import Analyser
from aigi_scorer.pipeline.gathering import analysed, in_order_of
from aigi_scorer.scoring.entries import Entry


class Past:
    def __init__(
        self, repository: Repository, commit: str, project: Project, *, is_staged: bool = False
    ) -> None:
        """`is_staged` says that the working tree is known to be the same as the index."""
        self._repository, self.commit = repository, commit
        home = project.root.relative_to(repository.top).as_posix()

        def from_root(name: str) -> str:
            return name if home == "." else posixpath.relpath(f"/{name}", f"/{home}")

        self._blobs = {from_root(name): blob for name, blob in repository.files_at(commit).items()}
        changed_since = repository.staged_since if is_staged else repository.changed_since
        self.changed = set(map(from_root, changed_since(commit)))
        """The tracked files that differ now."""
        added = repository.submodules() if from_root(".gitmodules") in self.changed else ()
        submodules = [name for name, blob in self._blobs.items() if blob is None]
        self._submodules = tuple(f"{name}/" for name in (*submodules, *map(from_root, added)))

    def has_unchanged(self, name: str) -> bool:
        """A submodule has a history of its own, which we do not follow."""
        is_same = name in self._blobs and name not in self.changed
        return is_same or name.startswith(self._submodules)

    def blob(self, name: str) -> str | None:
        return self._blobs.get(name)

    def has_other_surroundings(self, project: Project) -> bool:
        """Whether something has changed that code may rely on: a manifest, or any file's being."""
        return any(
            bears_on_imports(name) or not os.path.lexists(project.root / name)
            for name in self.changed
        )

    def deleted(self, project: Project) -> list[str]:
        """The code that is gone, by paths from the working folder, as entries have them."""
        gone = self._gone(project)
        return [project.shown(name) for name in gone if language_of_path(name) in FAMILIES]

    def entries(self, now: Sequence[Entry], project: Project, analyser: Analyser) -> list[Entry]:
        """Those of `now` that were there, and deleted files, which may have moved."""
        names = {entry.snippet.path: project.name_of_given(entry.snippet.path) for entry in now}
        same = {path for path, name in names.items() if self.has_unchanged(name)}
        revised = {
            names[e.snippet.path]: e.snippet.path
            for e in now
            if e.facts and e.snippet.path not in same
        }
        # Code that others imported bears on their findings, whether or not it has moved.
        languages = {*map(language_of_path, revised), *FAMILIES}
        gone = (name for name in self._gone(project) if language_of_path(name) in languages)
        wanted = revised | {name: project.shown(name) for name in gone}
        earlier = self.analysed(wanted, project, analyser)
        kept = [entry for entry in now if entry.snippet.path in same]
        return in_order_of(now, [*kept, *earlier])

    def analysed(
        self, wanted: Mapping[str, str], project: Project, analyser: Analyser
    ) -> list[Entry]:
        """`wanted` are the files, each with what the report calls it."""
        limits = {shown: project.limits_of(name) for name, shown in wanted.items()}
        snippets = [
            snippet
            for name, text in self._texts(wanted).items()
            for snippet in read_named_text(text, wanted[name], limits[wanted[name]])
        ]
        return latest_versions(analysed(snippets, limits, analyser))

    def checkout(self, now: Checkout) -> Checkout:
        """Files that git does not track are taken to have come since."""
        names = {name for name in self._blobs if not name.startswith("../")}
        names |= {name for name in now.names if name.startswith(self._submodules)}
        revised = cache(lambda: self._texts(self.changed))

        def text(name: str) -> str | None:
            is_new = name in now.names and name not in names
            return revised().get(name) if is_new or name in self.changed else now.text(name)

        return replace(now, names=names, text=text, earlier=None)

    def text(self, name: str) -> str | None:
        return self._texts([name]).get(name)

    def governing(self, project: Project) -> Project:
        """The project under the settings, attributes and baselines that it had then."""
        try:
            return project.governed_by(self.text)
        except ScorerError as error:
            raise ScorerError(f"the settings at {self.commit[:10]}: {error}") from None

    def has_other_settings(self, project: Project) -> bool:
        files = (posixpath.split(name) for name in self.changed if not name.startswith("../"))
        folders = {f"{folder}/".lstrip("/") for folder, name in files if name in SETTINGS_FILES}
        try:
            then = self.governing(project)
            return then.settings != project.settings or any(
                then.settings_in(each) != project.settings_in(each) for each in folders - {""}
            )
        except ScorerError:
            return True

    def _gone(self, project: Project) -> list[str]:
        names = (e for e in sorted(self.changed & self._blobs.keys()) if not e.startswith("../"))
        absent = (name for name in names if not os.path.lexists(project.root / name))
        return [name for name in absent if not is_excluded(name, project)]

    def _texts(self, names: Iterable[str]) -> dict[str, str]:
        """A file that could not be read then had no findings to go by."""
        blobs = {name: blob for name in names if (blob := self._blobs.get(name))}
        contents = self._repository.contents(blobs.values()) if blobs else []
        texts = {}
        for name, data in zip(blobs, contents, strict=True):
            try:
                texts[name] = decode(data, name)
            except ScorerError:
                continue
        return texts


def past_since(ref: str, project: Project, head: str = "HEAD") -> Past:
    repository = Repository.around(project.root)
    if repository is None:
        raise ScorerError(f"cannot compare with {ref}: this is not a git repository")
    return Past(repository, repository.merge_base(ref, head), project)


def last_commits(project: Project, *, is_staged: bool = False) -> list[Past]:
    """HEAD and, in a merge, the commit that is being merged."""
    repository = Repository.around(project.root)
    # Before a merge that has no conflict, git names the other side only in the environment.
    merged = (name[8:] for name in sorted(os.environ) if name.startswith("GITHEAD_"))
    refs = ("HEAD", "MERGE_HEAD", *merged)
    commits = dict.fromkeys(map(repository.commit, refs)) if repository else ()
    return [Past(repository, e, project, is_staged=is_staged) for e in commits if repository and e]


def before_push(start: str, end: str, project: Project) -> list[Past]:
    """A push does not answer for what it has merged in from another branch of the remote."""
    first = past_since(start, project, end)
    repository = Repository.around(project.root)
    if not (repository and "PRE_COMMIT_REMOTE_NAME" in os.environ):
        return [first]
    others = (
        e for e in repository.published_parents(repository.known_commit(end)) if e != first.commit
    )
    return [first, *(Past(repository, each, project) for each in islice(others, 2))]
