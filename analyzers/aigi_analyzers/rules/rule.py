"""What a rule is: a small function, with its documentation and examples in its docstring."""

import re
from collections.abc import Callable, Iterable
from textwrap import dedent
from typing import Literal, TypedDict, Unpack

from msgspec import Struct

from aigi_analyzers.ir.model import Node
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Secret, Step
from aigi_analyzers.scales import Confidence, Dimension, Severity
from aigi_analyzers.semantic.code import Code

Remedy = Literal["rewrite", "removal", "fewer loops", "more code"]
_EXAMPLE = regex(r"^(Bad|Good) \(([\w./]+)\):\n", re.MULTILINE)


class Fault(Struct, frozen=True):
    node: Node
    message: str
    severity: Severity | None = None
    """None for the rule's own."""
    confidence: Confidence = "high"
    will_fail: bool = False
    subject: str = ""
    line: int | None = None
    """None for the node's own."""
    trace: tuple[Step, ...] = ()
    secrets: tuple[Secret, ...] = ()
    is_evident: bool = False
    """The code shows what the rule otherwise presumes."""
    is_unproven: bool = False
    """It rests on an inference, which is enough only in a small program."""


def charged_if(has_evidence: object) -> Confidence:
    """Without evidence that a fault matters, it is only shown."""
    return "high" if has_evidence else "low"


Finder = Callable[[Code], Iterable[Fault]]


class Example(Struct, frozen=True):
    is_bad: bool
    file_name: str
    code: str


class _Traits(TypedDict, total=False):
    presumes: str
    codes: str
    evident_codes: str
    follows_data: bool
    acquits: Callable[[Node, Code], bool]
    remedy: Remedy
    hides_code: bool
    cwe: int


class Rule(Struct, frozen=True):
    name: str
    dimension: Dimension
    measures: str
    """The sub-scores that it lowers, split by spaces."""
    severity: Severity
    fix: str
    docs: str
    """A summary, why it matters, then examples under `Bad (a.py):` and `Good (a.py):`."""
    find: Finder | None = None
    """None where only an engine or the whole project can show the fault."""
    codes: str = ""
    """The engines' names for this fault. A code that ends in `*` is a prefix."""
    follows_data: bool = False
    acquits: Callable[[Node, Code], bool] | None = None
    """Whether we know better, about a statement that only an engine suspects."""
    remedy: Remedy = "rewrite"
    """What it takes for a finding's disappearance to count as a fix."""
    hides_code: bool = False
    """The fault keeps code from being seen by the other rules."""
    cwe: int | None = None
    presumes: str = ""
    """What must hold for the fault to matter. Unless that is evident, confidence is medium."""
    evident_codes: str = ""
    """Those of `codes` that presume nothing."""

    @property
    def summary(self) -> str:
        return self.docs.strip().partition("\n")[0]

    @property
    def _body(self) -> str:
        return dedent(self.docs.strip().partition("\n")[2])

    @property
    def why(self) -> str:
        return " ".join(_EXAMPLE.split(self._body)[0].split())

    @property
    def examples(self) -> list[Example]:
        parts = _EXAMPLE.split(self._body)[1:]
        return [
            Example(verdict == "Bad", name, dedent(code).strip("\n") + "\n")
            for verdict, name, code in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
        ]


def always(_statement: Node, _code: Code) -> bool:
    """For `acquits`, where the rule sees all that the engine does, and more."""
    return True


def rule(
    dimension: Dimension, measures: str, severity: Severity, *, fix: str, **traits: Unpack[_Traits]
) -> Callable[[Finder], Rule]:
    """Make a rule of a function, and name it after that."""

    def declare(find: Finder) -> Rule:
        name = find.__name__.replace("_", "-")
        return Rule(name, dimension, measures, severity, fix, find.__doc__ or "", find, **traits)

    return declare
