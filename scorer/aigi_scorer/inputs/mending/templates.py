"""Scripts within a page, where a template engine fills in values before they run."""

from aigi_analyzers.regexes import regex
from aigi_analyzers.source import SCAFFOLD

# After `=` with no space, two braces are an object in a JSX attribute. With a colon or a comma
# after the first name they are one brace too many.
_HOLE = regex(
    r"(?<!=)\{\{-? ?[\w$.-]++(?! ?[:,])[^{}\n]{0,200}\}\}"
    r"|<\?(?:=|php)[^<>\n]{1,200}\?>|<%[=-][^<>\n]{1,200}%>"
)
_STATEMENT = regex(r"\{%[^{}\n]{1,200}%\}|<%[^<>\n]{1,200}%>")


def without_template_tags(code: str) -> str:
    """A value becomes a name and a statement goes. Every line stays where it was."""
    return _STATEMENT.sub("", _HOLE.sub(SCAFFOLD, code))
