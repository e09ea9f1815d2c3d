"""A page's script as the browser would get it, once a server has filled in its template's tags."""

import re

from aigi_analyzers.knowledge.layouts import TEMPLATE
from aigi_analyzers.languages import parses
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import SCAFFOLD

_WORDS = r"(?:if|else|elseif|end|range|with|define|block|for|foreach|unless)\b"
_BRACED = r"(?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+"
_CALLED = r"\((?:[^()\n]++|\((?:[^()\n]++|\([^()\n]*+\))*+\))*+\)"
_TAG = regex(
    rf"""(?P<control>
        \{{%.{{0,600}}?%\}} | \{{\#\s.{{0,600}}?\#\}}               # Jinja, Django, Liquid, Twig
      | \{{\{{[-~]?\ ?(?:[\#/^!>]|{_WORDS}|\$\w+\ :=).{{0,600}}?\}}\}}  # Handlebars, Go
      | <%(?![=-]).{{0,600}}?%>                                     # ERB, EJS, JSP
      | <\?php\s+(?!echo\b).{{0,600}}?\?>
      | </?(?:\#|c:)\w[^<>]{{0,200}}>                               # FreeMarker, JSTL
      # Blade, Velocity, Mako
      | ^[\ \t]*+(?:[@\#](?:end\w*|{_WORDS})|%\ ?(?:end\w+|{_WORDS}))[^\n{{]*+$
    )
    # With a colon or a comma after the first name, two braces are one too many.
    | \{{\{{(?!\s*+\w++\ ?[:,]){_BRACED}\}}\}}
    | <%[=-].{{0,600}}?%> | <\?(?:=|php).{{0,600}}?\?> | \{{!!.{{0,600}}?!!\}}
    | \[[\[(]\$\{{[^\n]{{0,200}}?\}}[\])]\]                         # Thymeleaf
    | \[\{{\[[^\n]{{0,200}}?\]\}}\] | \[\[\ ?\.[^\n]{{0,200}}?\]\]  # Go, with other delimiters
    | (?<=[=:(,\[]\ )(?:\$\{{[^{{}}\n]{{1,200}}\}}|%[A-Z_]++%|\{{\$\w[^{{}}\n]{{0,200}}\}})
    | (?:(?<=[=:,]\ )|(?<=[=(\[]))@(?=[\w(])(?:[\w.]++|{_CALLED})++  # Razor
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# Far more than we can fill in: any delimiter, directive or prefix that a browser has no use for.
_ENGINE_SIGN = regex(
    rf"""\A---\n | \{{[%\#$@/][\w ] | <[%\#@] | <\?(?!xml) | <!--[\#$] | (?i:<tmpl_)
    | (?:\$!?|[\#%@*])\{{ | \[[\#%] | \[[\[(][ ]?[$\#*@]\w*\{{ | (?<!\w)(?:@@|%%)\w
    | </[a-z]+:\w | \s(?!xml|xlink)(?:[a-z]+:|asp-|data-th-|data-sly-)[\w.-]+=["']
    | (?<![\w"'])[@\#](?:{_WORDS}|(?:set|parse|include|[Mm]odel|using|section|extends|Html)\b)
    """,
    re.VERBOSE,
)
# Style sheets and JavaScript's own templates use the same marks.
_NO_TAGS = regex(r"<style\b(?:[^<]++|<(?!/style))*+|`[^`]*+`")
_STATEMENT_LINE = re.compile(r"(?m)^[ \t]*+(?:\{%[^\n]{1,200}%\}|<%[^\n]{1,200}%>)[ \t\r]*$")
_KEYWORD = regex(
    r"\W*+(?:php\W++)?(?:(?P<other>els?e?\ ?if|else)|(?P<end>end)"
    r"|(?P<start>if|unless|for|range|with))"
    r"|(?P<closing>\{\{~?/|</)|(?P<opening>\{\{~?[#^]|<[#c])"
)


def may_be_rendered(page: str, path: str) -> bool:
    """Whether a page has any sign of a template engine, or lies where templates are kept."""
    own = _NO_TAGS.sub("", page)
    return bool(TEMPLATE.search(path) or _ENGINE_SIGN.search(own) or _TAG.search(own))


def rendered(code: str, language: str) -> str:
    """A value becomes a name, and a statement goes. Every line stays where it was.

    Where no rendering parses, the statements stay, and show that the fault may not be the script's.
    """
    if not _TAG.search(code) or parses(code, language):
        return code
    every_arm = _TAG.sub(_filled, code)
    if not any(tag["control"] for tag in _TAG.finditer(code)):
        return every_arm
    return next((each for each in (every_arm, _first_arms(code)) if parses(each, language)), code)


def is_template(code: str, language: str) -> bool:
    """Of code that does not parse: it does once its tags are filled in, or a line is one tag."""
    if language != "python" and _STATEMENT_LINE.search(code):
        return True
    return (filled := rendered(code, language)) != code and parses(filled, language)


def _filled(tag: re.Match[str]) -> str:
    return ("" if tag["control"] else SCAFFOLD) + "\n" * tag[0].count("\n")


def _first_arms(code: str) -> str:
    """Without what follows an `else`, which may only fit in the first arm's place."""
    pieces, position, depth = [], 0, 0
    for tag in _TAG.finditer(code):
        between = code[position : tag.start()] + _filled(tag)
        pieces.append("\n" * between.count("\n") if depth else between)
        position = tag.end()
        word = _KEYWORD.match(tag["control"] or "")
        kind = word.lastgroup if word else None
        if depth:
            depth += (kind in ("start", "opening")) - (kind in ("end", "closing"))
        elif kind == "other":
            depth = 1
    return "".join(pieces) + code[position:]
