"""What a block's tag, name, first line and caption say of its language."""

from collections.abc import Sequence

from msgspec import Struct

from aigi_scorer.inputs import naming
from aigi_scorer.inputs.identify import language_of_path, language_of_prose, language_of_shebang
from aigi_scorer.inputs.repair.lines import Edit
from aigi_scorer.inputs.snippet import Hint, HintSource


class Hints(Struct, frozen=True):
    name: str | None
    """The file name that the answer attaches to the block."""
    shebang: str | None
    path: str | None
    tag: str | None
    prose: str | None

    def stated(self, is_edit: bool) -> str | None:
        """The word of the path or of the tag, whichever is the better hint."""
        if not self.path or self.tag == "cpp":
            return self.tag
        # An edit names the file that it applies to, and a name tells TypeScript from its tag.
        path_wins = is_edit or self.tag in (None, "text") or naming.fits(self.name or "", self.tag)
        return self.path if path_wins else self.tag

    def listed(self, seen: str | None) -> tuple[Hint, ...]:
        """Every word given, led by the language that was `seen` in the content."""
        words: dict[HintSource, str | None] = {
            "content": seen,
            "shebang": self.shebang,
            "path": self.path,
            "tag": self.tag,
            "prose": self.prose,
        }
        return tuple(Hint(source, word) for source, word in words.items() if word)


def hints_of(texts: Sequence[str], info: naming.Info, caption: str, edit: Edit | None) -> Hints:
    tag = info.language if info.language != "diff" else None
    name = (edit and edit.name) or info.name or _captioned(caption, tag, edit is not None)
    name = name or naming.name_in_comment(texts)
    return Hints(
        name,
        shebang=language_of_shebang(texts[0]) if texts else None,
        path=language_of_path(name) if name else None,
        tag=tag,
        prose=language_of_prose(caption),
    )


def _captioned(caption: str, tag: str | None, is_edit: bool) -> str | None:
    """A file's name over a command or its output is a heading, not the block's name."""
    name = naming.name_in_caption(caption)
    if name and not is_edit and tag in ("shell", "output") and not naming.fits(name, tag):
        return None
    return name
