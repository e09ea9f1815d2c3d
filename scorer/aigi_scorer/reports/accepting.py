"""How to accept a finding, in the terms of its own file."""

from typing import NamedTuple

from aigi_scorer.reports.document import Document
from aigi_scorer.reports.excerpts import Excerpts

# Only the signs that `gating.ignores` reads.
_LANGUAGES = {
    "#": """python shell ruby perl r julia elixir powershell fish nix gdscript dockerfile makefile
        cmake hcl tfvars yaml toml ini nginx apache graphql""",
    "//": """javascript typescript go java rust c cpp csharp php kotlin swift scala dart zig
        solidity groovy gradle objective-c fsharp glsl cuda protobuf gomod""",
    "--": "sql plsql lua haskell",
}
_SIGNS = {name: sign for sign, names in _LANGUAGES.items() for name in names.split()}
# The comments of a file that was not parsed are not read, and a test that fails must be mended.
_BEYOND_EXCUSE = ("not-analysed", "syntax-error", "failing-test")


class WayOut(NamedTuple):
    how: str
    what: str
    """To be pasted. Neither part holds any of the user's text."""


def way_out(finding: Document, excerpts: Excerpts) -> WayOut | None:
    rule, path, line = finding["rule"], finding["path"], finding["line"]
    if rule in _BEYOND_EXCUSE:
        return None
    if not (sign := _SIGNS.get(excerpts.language_at(path, line) or "")):
        how = "Its file takes no comment. To accept it, give its path [[overrides]] in the settings"
        return WayOut(f"{how}, with", f'rules = {{ {rule} = "off" }}')
    words = f"aigi-scorer: ignore[{rule}] your reason"
    where = "each place" if len(finding["places"]) > 1 else "its line"
    is_markup = sign == "//" and _is_among_tags(excerpts.around(path, line), line)
    comment = f"{{/* {words} */}}" if is_markup else f"{sign} {words}"
    return WayOut(f"To accept it, write above {where}", comment)


def _is_among_tags(code: dict[int, str], line: int) -> bool:
    """Between the tags of JSX, `//` would be text on the page."""
    before = code.get(line - 1, "").rstrip()
    follows_a_child = before.endswith((">", "}")) and not before.endswith("=>")
    return follows_a_child and code.get(line, "").lstrip().startswith("<")
