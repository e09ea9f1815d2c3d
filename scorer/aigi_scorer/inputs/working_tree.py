"""A project's files as they are on disk."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from aigi_analyzers.checkout import Checkout
from aigi_analyzers.source import Limits
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.files import text_within
from aigi_scorer.inputs.git import Repository
from aigi_scorer.inputs.manifests import is_lock
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.tree import every_name, ignore_test, is_unlisted

_LONGEST_PATH = 240
# Lock files run to many megabytes, and are only searched.
_FOR_LOCKS = Limits(file_bytes=64_000_000)


def working_tree(project: Project) -> Checkout:
    root, repository = project.root, Repository.around(project.root)
    names = every_name(project)
    is_ignored = ignore_test(repository.top if repository else root)

    @cache
    def text(name: str) -> str | None:
        try:
            path = root / name
            is_there = project.holds(path) and path.is_file()
            limits = _FOR_LOCKS if is_lock(name) else project.settings.limits
            return text_within(path, name, limits) if is_there else None
        except (ScorerError, OSError):
            return None

    @cache
    def not_checked_out() -> tuple[str, ...]:
        try:
            absent = repository.not_checked_out() if repository else ()
        except ScorerError:
            return ()
        return tuple(f"{project.name_of(repository.top / e)}/" for e in absent if repository)

    @cache
    def is_passed_over(name: str) -> bool:
        return bool(name) and (is_unlisted(root / name) or is_passed_over(name.rpartition("/")[0]))

    @cache
    def may_hide(name: str) -> bool:
        if len(name) > _LONGEST_PATH or not project.holds(root / name) or is_passed_over(name):
            return True
        return is_ignored(root / name) or f"{name}/".startswith(not_checked_out())

    return Checkout(
        root=root, names=names, text=text, may_hide=may_hide, name_of=cache(project.name_of_given)
    )


def surveyed(checkout: Checkout, paths: Sequence[Path]) -> Checkout:
    """Of a part of a project, it cannot be told that nothing imports a file."""
    return replace(checkout, is_surveyed=any(each.resolve() == checkout.root for each in paths))
