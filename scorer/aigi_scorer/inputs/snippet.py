"""One file or code block, as the rest of the scorer sees it."""

from typing import Literal

from msgspec import Struct

from aigi_analyzers.source import Form

HintSource = Literal["content", "shebang", "path", "tag", "prose"]
Extent = Literal["all", "part", "unsaid"]


class Hint(Struct, frozen=True):
    """What one source says of a snippet's language."""

    source: HintSource
    language: str


class Replacement(Struct, frozen=True):
    """One change that an edit block asks for, unmended."""

    old: str
    new: str


class Host(Struct, frozen=True):
    """The page or component around a script."""

    language: str
    line: int
    is_file: bool
    is_open: bool
    """It loads other scripts, which may define any name."""
    has_setup: bool
    names: tuple[str, ...]
    """Those that it defines itself."""


class Snippet(Struct, frozen=True):
    path: str
    """The file that the user gave."""
    line: int
    """The line of `path` where the code starts."""
    language: str | None
    text: str = ""
    """The code, mended if it is a fragment."""
    name: str | None = None
    """The file name that an answer attaches to a block."""
    is_block: bool = False
    lines: tuple[int, ...] = ()
    """For each line of `text`, its line in `path`. Empty when they are the same."""
    form: Form = "whole"
    truncated: bool = False
    elisions: tuple[int, ...] = ()
    """Lines of `text` where a mark for left-out code stood."""
    replacements: tuple[Replacement, ...] = ()
    hints: tuple[Hint, ...] = ()
    skipped: str | None = None
    """Why the snippet is not scored."""
    failed: bool = False
    """It should have been scored and could not be read: the result is incomplete."""
    is_left_out: bool = False
    """A whole file that is not the project's own source, and was not analysed."""
    is_third_party: bool = False
    """It looks vendored or generated, and is scored only because the project imports it."""
    host: Host | None = None
    extent: Extent = "part"
    """How much of its file an answer says that a named block is."""
    may_be_rewritten: bool = False
    """It is embedded in a saved file, and nothing shows that it is parsed as it stands."""

    @property
    def is_in_answer(self) -> bool:
        """The script of a saved page is a block too, and yet a part of its file."""
        return self.is_block and not (self.host and self.host.is_file)

    def user_line(self, line: int) -> int:
        """Map a line of `text` to the user's file."""
        return self.lines[min(max(line, 1), len(self.lines)) - 1] if self.lines else line
