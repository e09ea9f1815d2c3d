"""Errors that come back as values, and that nobody looks at."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.correctness.unended_handler import unended_branches
from aigi_analyzers.rules.rule import Fault, charged_if, rule
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.semantic.guards import is_filler


class Outcome(NamedTuple):
    call: m.Call
    value: m.Node | None
    """What takes the result that comes beside the error."""
    error: m.Node | None
    """None where the call stands alone."""


_CHANGES = ("create", "insert", "update", "upsert", "delete", "save", "commit", "writefile")


@rule(
    "correctness",
    "edge_case_handling",
    "medium",
    fix="Check the error before going on, and handle it or return it.",
    presumes="the failure matters",
    remedy="removal",
    cwe=252,
)
def ignored_error(code: Code) -> Iterator[Fault]:
    """A call returns an error, and the program goes on without regard to it.

    The error is dropped, overwritten, or tested to no effect, so what follows works on a result
    that may not be there. Only logging it is charged less. A call whose whole result is discarded
    on purpose, that can hardly fail, or that tidies up before an exit, is only shown.

    Bad (a.go):
        package store
        import "os"
        func Load(path string) string {
            data, _ := os.ReadFile(path)
            return string(data)
        }
    Good (a.go):
        package store
        import "os"
        func Load(path string) (string, error) {
            data, err := os.ReadFile(path)
            return string(data), err
        }
    """
    for outcome in code.fact(outcomes):
        if outcome.call not in code.flow.dead and (fault := _fault_in(outcome, code)):
            yield fault


def _fault_in(outcome: Outcome, code: Code) -> Fault | None:
    call, value, error = outcome
    subject, blank = f"the error from `{written(call)}`", code.knowledge.errors.blank
    is_kept = value is not None and getattr(value, "name", "") != blank
    if error is None:
        if _is_tidying(call, code):
            return Fault(call, f"{subject} is dropped", "low", "low")
        return Fault(call, f"{subject} is dropped", is_evident=_changes_records(call))
    if not isinstance(error, m.Name):
        return None
    if error.name == blank:
        confidence = charged_if(is_kept and not _is_known_to_work(call, code))
        return Fault(call, f"{subject} is discarded", None if is_kept else "low", confidence)
    if is_overwritten(error, code):
        return Fault(call, f"{subject} is overwritten before it is checked")
    check = first_read(error, code)
    return _idle_check(outcome, check, subject, code) if check else None


def _changes_records(call: m.Call) -> bool:
    return last_name(call.callee).lower().startswith(_CHANGES)


def _is_known_to_work(call: m.Call, code: Code) -> bool:
    """Only its arguments can make it fail, and they are fixed, or a pattern has matched them."""
    if code.called(call) in code.knowledge.errors.seldom_failing:
        return True
    if code.called(call) not in code.knowledge.errors.parsers:
        return False
    sources = [code.names.value(e.owner if isinstance(e, m.Index) else e) for e in call.arguments]
    matches = (last_name(each.callee) for each in sources if isinstance(each, m.Call))
    return all(isinstance(e, m.Literal) for e in sources) or any("Submatch" in e for e in matches)


def _idle_check(outcome: Outcome, check: m.Name, subject: str, code: Code) -> Fault | None:
    """A test that comes too late, or that lets the program go on as though all were well."""
    if (branch := _only_branch_on(check)) is None:
        return None
    use = first_read(outcome.value, code) if isinstance(outcome.value, m.Name) else None
    if use and use.order < check.order and _is_taken_apart(use, outcome.call, code):
        return Fault(use, f"`{use.name}` is used before {subject} is checked", is_evident=True)
    is_used = use and code.names.value(use) is outcome.call and not branch.contains(use)
    return _idle_answer(branch, subject, code, is_used=bool(is_used))


def _idle_answer(branch: m.Branch, subject: str, code: Code, *, is_used: bool) -> Fault | None:
    match _answer_in(branch.body, code):
        case "nothing":
            return Fault(branch, f"{subject} is tested, and nothing is done about it")
        case "report" if branch in code.fact(unended_branches):
            return None
        case "report" if code.flow.following(code.flow.statement_of(branch)):
            message = f"{subject} is reported, and no `return` follows"
            return Fault(branch, message, is_evident=True)
        case "log" if is_used:
            return Fault(branch, f"{subject} is logged, and its result is used", "low")
    return None


def _only_branch_on(error: m.Name) -> m.Branch | None:
    match error.parent:
        case m.Compare(("!=",), [_, m.Literal(None)], parent=m.Branch(parent=m.If([only], None))):
            return only
    return None


def _answer_in(body: list[m.Node], code: Code) -> str:
    reports = code.knowledge.errors.reports
    acts = [each for each in body if not is_filler(each, code)]
    if not acts:
        return "log" if any(map(code.is_log, body)) else "nothing"
    is_report = all(code.is_call_to(each, reports) for each in acts)
    return "report" if is_report else "more"


def _is_taken_apart(use: m.Name, call: m.Call, code: Code) -> bool:
    """What fails to open is nothing, and has no members."""
    is_handle = code.called(call) in code.knowledge.costs.handles
    is_tested = any(test.order > call.order for test in code.flow.tests_before(use))
    return is_handle and isinstance(use.parent, m.Member) and not is_tested


def _is_tidying(call: m.Call, code: Code) -> bool:
    """The last thing done before an early exit, which is mostly for a graver error."""
    block = call.parent.body if isinstance(call.parent, m.Branch) else []
    return any(map(code.flow.is_exit, block[-1:]))


def outcomes(code: Code) -> list[Outcome]:
    errors = code.knowledge.errors
    calls = code.module.every(m.Call) if errors.types or errors.fallible else []
    return [found for each in calls if (found := _outcome_of(each, code))]


def _outcome_of(call: m.Call, code: Code) -> Outcome | None:
    """An error that is returned, handed on or made fatal at once is not ignored."""
    whole = call.with_await
    if call.optional or whole in code.module.forced:
        return None
    if code.flow.is_statement(whole):
        is_release = last_name(call.callee) in code.knowledge.costs.releases
        can_fail = _can_fail(call, code) or code.called(call) in code.knowledge.errors.must_use
        return Outcome(call, None, None) if can_fail and not is_release else None
    if isinstance(whole.parent, m.Assign) and whole.parent.value is whole:
        return _kept_in(whole.parent.targets[0], call, code)
    return None


def _kept_in(target: m.Node, call: m.Call, code: Code) -> Outcome | None:
    *values, error = getattr(target, "items", None) or [target]
    is_error = last_name(error) in code.knowledge.errors.names or _can_fail(call, code)
    return Outcome(call, next(iter(values), None), error) if is_error else None


def first_read(variable: m.Name, code: Code) -> m.Name | None:
    """The first use after the statement that sets a variable."""
    statement, uses = code.flow.statement_of(variable), code.uses(variable)
    at = bisect_right(uses, statement.order + statement.size - 1, key=lambda each: each.order)
    return uses[at] if at < len(uses) else None


def is_overwritten(error: m.Name, code: Code) -> bool:
    """Whether the same block sets the variable again, with nothing between that could read it."""
    bindings = code.names.bindings(error)
    at = bisect_right(bindings, error.order, key=lambda each: each.order)
    if at == len(bindings) or error.unit is not bindings[0].unit:
        return False
    first, second = code.flow.statement_of(error), code.flow.statement_of(bindings[at])
    read = first_read(error, code)
    if read and read.order < second.order + second.size:
        return False
    return _follows_straight(first, second, code) and id(bindings) not in code.fact(_shared)


def _follows_straight(first: m.Node, second: m.Node, code: Code) -> bool:
    if first.parent is not second.parent or not code.flow.dominates(first, second):
        return False
    # What the head of an `if` declares stands before it in the model, and is another variable.
    end = second.order + second.size
    heads = (each for each in code.module.nodes[end : end + 1] if each.line == second.line)
    if any(isinstance(each, (m.If, m.Switch)) for each in heads):
        return False
    between = code.module.nodes[first.order + first.size : second.order]
    return not any(isinstance(each, m.Jump) for each in between)


def _shared(code: Code) -> set[int]:
    """The variables that a closure may read at any time."""
    return {
        id(bindings)
        for name in code.module.every(m.Name)
        if (bindings := code.names.bindings(name)) and bindings[0].unit is not name.unit
    }


def _can_fail(call: m.Call, code: Code) -> bool:
    errors, name = code.knowledge.errors, code.called(call)
    function = code.target(call)
    results = function.results if function else code.fact(_declared_results).get(name)
    if results is None:
        return name in errors.fallible
    return bool(results) and results[-1] in errors.types


def _declared_results(code: Code) -> dict[str, tuple[str, ...]]:
    """Of each method, by the name that a call resolves to when its object's type is declared."""
    found = {}
    for owner in code.module.every(m.Class):
        for each in owner.body:
            if isinstance(each, m.Function):
                found[f"{owner.name}().{each.name}"] = each.results
            elif owner.is_abstract and isinstance(each, m.Assign) and each.annotation:
                found[f"{owner.name}().{last_name(each.targets[0])}"] = (each.annotation,)
    return found
