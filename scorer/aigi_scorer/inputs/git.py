"""What git knows of the past. Nothing here changes a repository."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

from aigi_analyzers.records import record
from aigi_scorer.errors import ScorerError

_DEEPEN = "fetch the history first: `git fetch --unshallow`, or `fetch-depth: 0` in a workflow"
_SUBMODULE = "160000"


@record()
class Repository:
    top: Path

    @classmethod
    def around(cls, folder: Path) -> "Repository | None":
        homes = (each for each in (folder, *folder.parents) if os.path.lexists(each / ".git"))
        return next(map(cls, homes), None)

    def commit(self, ref: str) -> str | None:
        found = self._run(
            "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}"
        )
        return found.stdout.decode().strip() if found.returncode == 0 else None

    def merge_base(self, ref: str) -> str:
        is_shallow = self._output("rev-parse", "--is-shallow-repository").strip() == b"true"
        commit = self.commit(ref)
        if commit is None:
            advice = _DEEPEN if is_shallow else "check its name, or run `git fetch`"
            raise ScorerError(f"unknown ref {ref}{' in a shallow clone' * is_shallow}: {advice}")
        found = self._run("merge-base", commit, "HEAD")
        if found.returncode and is_shallow:
            raise ScorerError(f"this shallow clone lacks the merge base with {ref}: {_DEEPEN}")
        if found.returncode:
            raise ScorerError(f"{ref} shares no history with HEAD: name a ref that does")
        return found.stdout.decode().strip()

    def staged(self) -> list[Path]:
        return [self.top / name for name in self._differing("--cached")]

    def changed_since(self, commit: str) -> set[str]:
        """Tracked files that differ now, staged or not. A rename gives both of its names."""
        return set(self._differing(commit))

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

    def _differing(self, side: str) -> list[str]:
        return self._records(
            "diff", "--name-only", "--no-renames", "--no-ext-diff", "-z", side, "--"
        )

    def _records(self, *words: str) -> list[str]:
        return [os.fsdecode(each) for each in self._output(*words).split(b"\0") if each]

    def _output(self, *words: str, given: bytes = b"") -> bytes:
        done = self._run(*words, given=given)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise ScorerError(f"git {words[0]} failed: {cause}")
        return done.stdout

    def _run(self, *words: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        try:
            command = ["git", "--no-optional-locks", *words]
            return subprocess.run(command, cwd=self.top, input=given, capture_output=True)
        except (OSError, ValueError) as error:
            raise ScorerError(f"cannot run git: {error}") from None
