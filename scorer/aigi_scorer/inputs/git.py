"""What git knows of a project's files and their past. Nothing here changes a repository."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from aigi_analyzers.regexes import regex
from aigi_scorer.errors import ScorerError

if TYPE_CHECKING:
    from subprocess import CompletedProcess

_DEEPEN = "fetch the history first: `git fetch --unshallow`, or `fetch-depth: 0` in a workflow"
_SUBMODULE = "160000"
# git gives these to a hook. They speak of the working folder's repository, and of no other.
_OF_ONE_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
# A file monitor is a program that the repository's own settings name.
_GIT = ("git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false")
_UNLISTED = regex(rb"could not open directory '(.*)/'")
_answers: list[dict[object, "CompletedProcess[bytes]"]] = []


@contextmanager
def asking_once() -> Iterator[None]:
    """Within the block, git's first answer to a question stands. That affects the whole process."""
    _answers.append({})
    try:
        yield
    finally:
        _answers.pop()


class Listing(Struct, frozen=True):
    """By their paths from the top. A nested repository is given as one name."""

    tracked: set[str]
    untracked: set[str]
    """Less those that are ignored. A folder that cannot be listed is among them."""


class Repository(Struct, frozen=True):
    top: Path

    @classmethod
    def around(cls, folder: Path) -> "Repository | None":
        homes = (each for each in (folder, *folder.parents) if os.path.lexists(each / ".git"))
        return next(map(cls, homes), None)

    def listing(self, folder: Path, passed_over: Iterable[str] = ()) -> Listing | None:
        """None where git is not installed, or will not read this repository."""
        options = ("--cached", "--others", "--exclude-standard", *(f"-x{e}" for e in passed_over))
        place = f":(literal){folder.relative_to(self.top).as_posix()}"
        try:
            done = self._run("ls-files", "-z", "-t", *options, "--", place)
        except ScorerError:
            return None
        if done.returncode:
            return None
        listing = Listing(set(), set(map(os.fsdecode, _UNLISTED.findall(done.stderr))))
        for row in filter(None, os.fsdecode(done.stdout).split("\0")):
            (listing.untracked if row[0] == "?" else listing.tracked).add(row[2:].rstrip("/"))
        return listing

    def ignores(self, folder: Path) -> bool:
        name = f"./{folder.relative_to(self.top).as_posix()}"
        return folder != self.top and not self._run("check-ignore", "--no-index", name).returncode

    def not_checked_out(self) -> tuple[str, ...]:
        """The files that a sparse checkout leaves out, and the submodules that are empty."""
        rows = (row.partition("\t") for row in self._records("ls-files", "-z", "-t", "--stage"))
        return tuple(
            name
            for head, _, name in rows
            if head[0] == "S" or (_SUBMODULE in head.split() and not self._is_repository(name))
        )

    @contextmanager
    def checked_out(self, commit: str | None) -> Iterator[None]:
        """Work in a copy of a commit's files or the staged ones. It affects the whole process."""
        from tempfile import TemporaryDirectory

        store = os.fsdecode(self._output("rev-parse", "--absolute-git-dir").removesuffix(b"\n"))
        files = self._output(*(("ls-tree", "-rz", commit) if commit else ("ls-files", "-sz")))
        before = dict(os.environ)
        with TemporaryDirectory() as scratch:
            copy = Repository(Path(scratch, self.top.name).resolve())
            copy.top.mkdir()
            (copy.top / ".git").write_bytes(os.fsencode(f"gitdir: {store}\n"))
            os.environ.update(
                GIT_DIR=store,
                GIT_WORK_TREE=str(copy.top),
                GIT_INDEX_FILE=str(copy.top.with_name(f"{copy.top.name}.index")),
                GIT_LFS_SKIP_SMUDGE="1",
            )
            try:
                with chdir(copy.top):
                    copy._output("update-index", "-z", "--index-info", given=files)
                    copy._output("checkout-index", "--all", "--index")
                    yield
            finally:
                os.environ.clear()
                os.environ.update(before)

    def submodules(self) -> list[str]:
        rows = (row.partition("\t") for row in self._records("ls-files", "-sz"))
        return [name for head, _, name in rows if head.startswith(_SUBMODULE)]

    def published_parents(self, commit: str) -> list[str]:
        """The newest commits in its history that a remote has already."""
        rows = self._output("rev-list", "--boundary", commit, "--not", "--remotes").decode().split()
        return [row[1:] for row in rows if row.startswith("-")]

    def has_merged(self, since: str) -> bool:
        return bool(
            self._output("rev-list", "--merges", "-1", "HEAD", f"^{self.known_commit(since)}")
        )

    def tips(self) -> list[str]:
        return sorted(set(self._output("rev-parse", "--branches", "--remotes").decode().split()))

    def inherited(self, tips: Collection[str], time: int) -> list[str]:
        """The newest commits in HEAD's history that some tips have, or a remote had at a time."""
        fetched = self._rev_list(tips, "--remotes", f"--min-age={time - 1}")
        rows = self._rev_list([*tips, *fetched], "--boundary", "HEAD")
        return [row[1:] for row in rows if row[0] == "-"] if rows else [self.known_commit("HEAD")]

    def is_in_history(self, commit: str, of: str = "HEAD") -> bool:
        found = self._run("merge-base", "--is-ancestor", "--end-of-options", commit, of)
        return not found.returncode

    def commit(self, ref: str) -> str | None:
        found = self._run(
            "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}"
        )
        return found.stdout.decode().strip() if found.returncode == 0 else None

    def is_shallow(self) -> bool:
        return self._output("rev-parse", "--is-shallow-repository").strip() == b"true"

    def known_commit(self, ref: str) -> str:
        if commit := self.commit(ref):
            return commit
        if self.is_shallow():
            raise ScorerError(f"unknown ref {ref} in a shallow clone: {_DEEPEN}")
        raise ScorerError(f"unknown ref {ref}: check its name, or run `git fetch`")

    def merge_base(self, ref: str, head: str = "HEAD") -> str:
        found = self._run("merge-base", self.known_commit(ref), self.known_commit(head))
        if found.returncode and self.is_shallow():
            raise ScorerError(f"this shallow clone lacks the merge base with {ref}: {_DEEPEN}")
        if found.returncode:
            raise ScorerError(f"{ref} shares no history with {head}: name a ref that does")
        return found.stdout.decode().strip()

    def pushed_head(self) -> tuple[str, str] | None:
        """The address of `origin` and HEAD's commit, if that is known to be there."""
        commit = self.known_commit("HEAD")
        if not self._output("for-each-ref", "--contains", commit, "refs/remotes/origin"):
            return None
        return os.fsdecode(self._output("config", "remote.origin.url")).strip(), commit

    def staged(self) -> list[Path]:
        return [self.top / name for name in self._differing("--cached")]

    def unstaged(self) -> list[Path]:
        return [self.top / name for name in self._differing()]

    def uncommitted(self) -> set[str]:
        """Changed, staged or untracked. Unlike `git diff`, this never rewrites the index."""
        rows = self._records("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
        return {row[3:] for row in rows}

    def changed_since(self, commit: str, *later: str) -> set[str]:
        """Tracked files that differ now, staged or not. A rename gives both of its names."""
        return set(self._differing(commit, *later))

    def staged_since(self, commit: str) -> set[str]:
        """The same, if nothing is unstaged. It need not look at every file."""
        return set(self._differing("--cached", commit))

    def files_at(self, commit: str) -> dict[str, str | None]:
        """Each file's blob; None for a submodule."""
        rows = self._records("ls-tree", "-r", "-z", commit)
        described = (
            (*head.split(), name) for head, _, name in (row.partition("\t") for row in rows)
        )
        return {name: None if mode == _SUBMODULE else blob for mode, _, blob, name in described}

    def contents(self, blobs: Iterable[str]) -> list[bytes]:
        wanted = list(blobs)
        output = self._output(
            "cat-file", "--batch", given="".join(f"{b}\n" for b in wanted).encode()
        )
        contents, position = [], 0
        for _ in wanted:
            end = output.index(b"\n", position)
            header = output[position:end].split()
            if header[-1] == b"missing":
                raise ScorerError(f"this clone lacks some earlier files: {_DEEPEN}")
            contents.append(output[end + 1 : end + 1 + int(header[-1])])
            position = end + 2 + int(header[-1])
        return contents

    def _is_repository(self, name: str) -> bool:
        return os.path.lexists(self.top / name / ".git")

    def _rev_list(self, known: Iterable[str], *words: str) -> list[str]:
        given = "".join(f"^{commit}\n" for commit in known).encode()
        output = self._output("rev-list", "--ignore-missing", "--stdin", *words, "--", given=given)
        return output.decode().split()

    def _differing(self, *sides: str) -> list[str]:
        return self._records(
            "diff", "--name-only", "--no-renames", "--no-ext-diff", "-z", *sides, "--"
        )

    def _records(self, *words: str) -> list[str]:
        return [os.fsdecode(each) for each in self._output(*words).split(b"\0") if each]

    def _output(self, *words: str, given: bytes = b"") -> bytes:
        done = self._run(*words, given=given)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise ScorerError(f"git {words[0]} failed: {cause}")
        return done.stdout

    def _run(self, *words: str, given: bytes = b"") -> "CompletedProcess[bytes]":
        answers = _answers[-1] if _answers else {}
        if (question := (self.top, words, given)) not in answers:
            answers[question] = self._ask(words, given)
        return answers[question]

    def _ask(self, words: tuple[str, ...], given: bytes) -> "CompletedProcess[bytes]":
        import subprocess

        # With a ceiling, git cannot take a repository further up for a broken one here.
        variables = os.environ | {"LC_ALL": "C", "GIT_CEILING_DIRECTORIES": str(self.top.parent)}
        try:
            if self != Repository.around(Path.cwd()):
                variables = {k: v for k, v in variables.items() if k not in _OF_ONE_REPOSITORY}
            return subprocess.run(
                [*_GIT, *words], cwd=self.top, env=variables, input=given, capture_output=True
            )
        except (OSError, ValueError) as error:
            raise ScorerError(f"cannot run git: {error}") from None
