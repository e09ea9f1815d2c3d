"""An ES module uses a name that only CommonJS has."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.layouts import role_by_path
from aigi_analyzers.regexes import regex
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, last_name

_INSTEAD = {
    "require": "`import`",
    "module": "`export`",
    "exports": "`export`",
    "__dirname": "`import.meta.dirname`",
    "__filename": "`import.meta.filename`",
}
FOR_A_TOOL = regex(r"(?:^|/)(?:\.\w|[^/]*(?:\.conf(?:ig)?|rc)\.[^/]*$)")
"""Settings, which a tool may load its own way."""


@rule("correctness", "api_contract", "high", fix="Use the ES form, or rename the file to `.cjs`.")
def commonjs_in_es_module(code: Code) -> Iterator[Fault]:
    """An ES module uses a name that only CommonJS has.

    `require`, `module`, `exports`, `__dirname` and `__filename` are not defined in a `.mjs` file,
    or under a `package.json` that has `"type": "module"`. A file that a bundler, a test runner,
    Bun or a tool's own loader may read is left alone, unless a script hands it to Node.js.

    Bad (a.mjs):
        export const pages = `${__dirname}/pages`;
    Good (a.mjs):
        export const pages = `${import.meta.dirname}/pages`;
    """
    name = code.source.name or ""
    if (
        name.endswith(".mjs")
        and not FOR_A_TOOL.search(name)
        and role_by_path(name) != "test support"
    ):
        yield from code.fact(commonjs_uses)


def commonjs_uses(code: Code) -> list[Fault]:
    """The first use of each name. Only the project can tell whether the file is an ES module."""
    if not code.knowledge.naming.imports_are_paths or code.source.form != "whole":
        return []
    names = [each for each in code.module.every(m.Name) if each.name in _INSTEAD]
    supplied = _supplied(names, code)
    # As a statement, it cannot be told from an `import`.
    loads = (
        e for e in code.module.every(m.Import) if not (e.deferred or code.flow.is_statement(e))
    )
    uses: list[tuple[str, m.Node]] = [("require", each) for each in loads]
    uses += ((each.name, each) for each in names if _is_evaluated(each))
    firsts: dict[str, m.Node] = {}
    for name, node in sorted(uses, key=lambda each: each[1].order):
        if name not in supplied and node not in code.flow.dead and not _is_tried(node, code):
            firsts.setdefault(name, node)
    return [
        Fault(
            node,
            f"an ES module has no `{name}`; use {_INSTEAD[name]}",
            will_fail=True,
            subject=name,
        )
        for name, node in firsts.items()
    ]


def _supplied(names: list[m.Name], code: Code) -> set[str]:
    """A file that asks whether one of them is there is written for both kinds of module."""
    if any(getattr(each.parent, "operator", "") == "typeof" for each in names):
        return set(_INSTEAD)
    members = (each for each in code.module.every(m.Member) if each.name in _INSTEAD)
    return {
        *(each.name for each in names if each.use != "read"),
        *(name for each in code.module.every(m.Import) for name in each.aliases),
        *(each.name for each in code.module.units),
        *(e.name for e in members if last_name(e.owner) in code.knowledge.naming.global_objects),
    }


def _is_evaluated(name: m.Name) -> bool:
    """Syntax with no neutral meaning may hold labels and types."""
    return not isinstance(name.parent, m.Opaque)


def _is_tried(node: m.Node, code: Code) -> bool:
    """On its own, with something to fall back on."""
    statement = code.flow.statement_of(node)
    holder = statement.parent
    return isinstance(holder, m.Try) and holder.body == [statement] and bool(holder.handlers)
