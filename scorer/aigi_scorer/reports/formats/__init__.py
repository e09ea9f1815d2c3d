"""The formats of `check`. Each is a module here with `render(view)`, imported only when used."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

from msgspec import Struct

if TYPE_CHECKING:
    from aigi_scorer.gating.sorting import Gated
    from aigi_scorer.reports.excerpts import Excerpts

FORMATS = ("text", "json", "markdown", "html", "sarif", "github", "gitlab", "junit", "badge")


class View(Struct, frozen=True):
    report: dict[str, Any]
    excerpts: "Excerpts"
    in_repository: Callable[[str], str]
    """A report's path, from the top of the repository."""
    title: str
    in_full: bool
    gated: "Gated"
    """For the page, which also shows what the report leaves out."""


def render(name: str, view: View) -> str:
    return str(import_module(f"{__name__}.{name}").render(view))
