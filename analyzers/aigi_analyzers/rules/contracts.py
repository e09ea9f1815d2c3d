"""Code that disagrees with a library, with another part of the program, or with its own docs."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.contracts.classes import attributes_set
from aigi_analyzers.facts.guards import is_tested
from aigi_analyzers.facts.kinds import kind_of, plain
from aigi_analyzers.rules.rule import Fault, Rule, rule

_CONTRACT = "api_contract"
_SIZES = ("length", "size")


@rule("correctness", _CONTRACT, "high", fix="Use a member that it has: check the documentation.")
def unknown_attribute(code: Code) -> Iterator[Fault]:
    """A built-in value, a standard module or a class has no member of that name.

    Models often borrow a method from another language, or invent one. A member that only some
    releases of Python from 3.11 to 3.14 have is left alone.

    Bad (a.py):
        import json
        def load(text):
            return json.parse(text)
    Good (a.py):
        import json
        def load(text):
            return json.loads(text)
    Bad (a.js):
        export const isWeekend = (day) => ["Sat", "Sun"].contains(day);
    Good (a.js):
        export const isWeekend = (day) => ["Sat", "Sun"].includes(day);
    """
    members = code.knowledge.behaviour.values.members
    for use in code.module.every(m.Member) if members else ():
        is_called = isinstance(use.parent, m.Call) and use.parent.callee is use
        owner = _built_in(use.owner, code) if is_called or use.name in _SIZES else ""
        if owner not in members or getattr(use.parent, "optional", False):
            continue
        if use.name not in _SIZES and use.name in code.fact(attributes_set):
            continue
        if is_called and use.name in _SIZES:
            yield Fault(use, f"`{use.name}` is not a method of a {owner}", will_fail=True)
        elif use.name not in members[owner] and not is_tested(use, (use, use.owner), code):
            yield Fault(use, f"`{written(use)}`: {owner} has no `{use.name}`", will_fail=is_called)


def _built_in(node: m.Node, code: Code) -> str:
    if isinstance(node, m.Name) and not code.names.bindings(node):
        return code.names.qualified(node)
    return plain(kind_of(node, code) or "nothing")


WRONG_ARGUMENTS = Rule(
    "wrong-arguments",
    "correctness",
    _CONTRACT,
    "high",
    fix="Make the call and the signature agree.",
    docs="""A call does not fit the function that it calls.

    The function may be the standard library's, or stand anywhere in the code that was given. In
    JavaScript and TypeScript a missing argument counts only if the function cannot do without it.

    Bad (a.py):
        def area(width, height):
            return width * height
        print(area(3))
    Good (a.py):
        def area(width, height):
            return width * height
        print(area(3, 4))
    Bad (a.js):
        const area = (width, height) => width * height;
        console.log(area(3));
    Good (a.js):
        const area = (width, height) => width * height;
        console.log(area(3, 4));
    """,
)
MISSING_EXPORT = Rule(
    "missing-export",
    "correctness",
    _CONTRACT,
    "high",
    fix="Export it, or import the name that the module does have.",
    docs="""A name is imported from a module that does not have it.

    Only modules that were given whole are judged. A block in an answer may show just a part of its
    file, so there the finding never blocks.

    Bad (a.md):
        ~~~js:sums.js
        export const add = (a, b) => a + b;
        ~~~
        ~~~js:main.js
        import add from "./sums.js";
        console.log(add(1, 2));
        ~~~
    Good (a.md):
        ~~~js:sums.js
        export const add = (a, b) => a + b;
        ~~~
        ~~~js:main.js
        import { add } from "./sums.js";
        console.log(add(1, 2));
        ~~~
    """,
)
BROKEN_OVERRIDE = Rule(
    "broken-override",
    "correctness",
    _CONTRACT,
    "high",
    fix="Accept every call that the base accepts, and write every abstract method.",
    docs="""A subclass cannot stand in for its base.

    Code that is written against the base fails when it is given this class.

    Bad (a.py):
        class Store:
            def save(self, order):
                order.write()
        class Archive(Store):
            def save(self, order, year):
                order.write(year)
    Good (a.py):
        class Store:
            def save(self, order):
                order.write()
        class Archive(Store):
            def save(self, order, year=None):
                order.write(year)
    """,
)
