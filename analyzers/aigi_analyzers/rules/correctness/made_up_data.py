"""A request's handler admits that the data it serves is made up."""

import re
from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.layouts import role_by_path
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.routes import file_routes_in, routes_in

_MADE_UP_WORDS = "mock mocked fake dummy placeholder hardcoded hard-coded simulated sample".split()
_MADE_UP = f"(?:{'|'.join(_MADE_UP_WORDS)})"
_DATA = r"(?:data|responses?|results?|values|stats|statistics|metrics|figures|numbers|analytics)"
_ADMISSION = regex(rf"(?i)\b{_MADE_UP} (?:\w+ ){{0,2}}{_DATA}\b")
_UNTIL_LATER = regex(
    r"(?i)\bfor now\b|\b(?:in|a) (?:a )?(?:real|production)\b|\btodo\b|\breplace\b|\btemporar"
    r"|\buntil\b|\breturn(?:ing)? (?:mock|fake|dummy)"
)
_DENIAL = regex(
    rf"(?i)\b(?:no|not|never|without|instead of|than|remove[ds]?|replace[ds]) (?:\w+ )?{_MADE_UP}"
)
_ON_PURPOSE = regex(r"(?i)mock|fake|demo|seed|stub|sample|sandbox|(?<![a-z])(?:test|dev)")
_HANDLER_MARK = regex(r"(?:Get|Post|Put|Patch|Request)Mapping|Http(?:Get|Post|Put)|api_view")
_HANDLER_PARAMETERS = (["req", "res"], ["request", "reply"], ["request", "response"], ["w", "r"])
_MOST_LINES = 4


@rule(
    "correctness",
    "logic_consistency",
    "medium",
    fix="Serve the real data, or reply that this is not implemented.",
    presumes="the data is meant to be real",
)
def made_up_data(code: Code) -> Iterator[Fault]:
    """A request's handler admits that the data it serves is made up.

    Its callers cannot tell that from the truth. Tests, seeds, demos and mocks are left alone, as is
    a branch for such a mode.

    Bad (a.js):
        export function wins(req, res) {
          // Mock data for now.
          res.json({ team: req.query.team, wins: 17 });
        }
    Good (a.js):
        export async function wins(req, res) {
          res.json(await req.app.locals.teams.record(req.query.team));
        }
    """
    name = code.source.name or ""
    # Plain words are sought many times faster than the pattern.
    said = " ".join([each.text for each in code.module.comments]).lower()
    texts = (e.text for e in code.module.comments) if any(e in said for e in _MADE_UP_WORDS) else ()
    if not any(map(_ADMISSION.search, texts)):
        return
    if role_by_path(name) != "source" or _ON_PURPOSE.search("/".join(name.split("/")[-3:])):
        return
    for handler in _handlers(code):
        for statement in code.flow.statements(handler):
            if _is_admitted(statement, code) and _makes_up(statement, code):
                yield Fault(statement, "a comment admits that this handler's data is made up")
                break


def _handlers(code: Code) -> Iterator[m.Function]:
    paths = {route.handler: route.path for route in code.fact(routes_in)}
    paths |= {each.handler: "" for each in file_routes_in(code) if each.position}
    for unit in code.module.units:
        marks = (last_name(each.uncalled) for each in unit.decorators)
        names = [last_name(each.target).lstrip("_") for each in unit.parameters[:2]]
        is_handler = names in _HANDLER_PARAMETERS or any(map(_HANDLER_MARK.fullmatch, marks))
        if (is_handler or unit in paths) and not _ON_PURPOSE.search(
            unit.name + paths.get(unit, "")
        ):
            yield unit


def _is_admitted(statement: m.Node, code: Code) -> bool:
    line = first = statement.line
    while line - first < _MOST_LINES and code.comments_in(first - 1, first - 1):
        first -= 1
    said = " ".join(each.text for each in code.comments_in(first, line))
    return bool(_ADMISSION.search(said) and _UNTIL_LATER.search(said) and not _DENIAL.search(said))


def _makes_up(statement: m.Node, code: Code) -> bool:
    tests = code.module.subtrees(code.flow.tests_before(statement))
    if not isinstance(statement, (m.Return, m.Assign, m.Call)):
        return False
    if any(_ON_PURPOSE.search(last_name(each)) for each in tests):
        return False
    parts = code.module.subtree(statement)
    values = (e for e in parts if type(e) is m.Literal and e is not getattr(e.parent, "key", None))
    is_written_out = not code.is_log(statement) and any(each.value for each in values)
    return is_written_out or any(re.match(f"(?i){_MADE_UP}", last_name(e)) for e in parts)
