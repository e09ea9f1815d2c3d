"""Errors that come back as values, and that nobody looks at."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.error_values import Outcome, first_read, is_overwritten, outcomes
from aigi_analyzers.facts.guards import is_filler
from aigi_analyzers.rules.rule import Fault, rule


@rule(
    "correctness",
    "edge_case_handling",
    "medium",
    fix="Check the error before going on, and handle it or return it.",
    remedy="removal",
    cwe=252,
)
def ignored_error(code: Code) -> Iterator[Fault]:
    """A call returns an error, and the program goes on without regard to it.

    The error is dropped, overwritten, or tested to no effect, so what follows works on a result
    that may not be there. Discarding it on purpose, or only logging it, is charged less.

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
        return Fault(call, f"{subject} is dropped", "low" if _is_tidying(call) else None)
    if not isinstance(error, m.Name):
        return None
    if error.name == blank:
        return Fault(call, f"{subject} is discarded", None if is_kept else "low")
    if is_overwritten(error, code):
        return Fault(call, f"{subject} is overwritten before it is checked")
    check = first_read(error, code)
    return _idle_check(outcome, check, subject, code) if check else None


def _idle_check(outcome: Outcome, check: m.Name, subject: str, code: Code) -> Fault | None:
    """A test that comes too late, or that lets the program go on as though all were well."""
    if (branch := _only_branch_on(check)) is None:
        return None
    use = first_read(outcome.value, code) if isinstance(outcome.value, m.Name) else None
    if use and use.order < check.order and _is_taken_apart(use, outcome.call, code):
        return Fault(use, f"`{use.name}` is used before {subject} is checked")
    is_used = use and code.names.value(use) is outcome.call and not branch.contains(use)
    return _idle_answer(branch, subject, code, is_used=bool(is_used))


def _idle_answer(branch: m.Branch, subject: str, code: Code, *, is_used: bool) -> Fault | None:
    match _answer_in(branch.body, code):
        case "nothing":
            return Fault(branch, f"{subject} is tested, and nothing is done about it")
        case "report" if code.flow.following(code.flow.statement_of(branch)):
            return Fault(branch, f"{subject} is reported, and no `return` follows")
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
    is_report = all(isinstance(each, m.Call) and code.called(each) in reports for each in acts)
    return "report" if is_report else "more"


def _is_taken_apart(use: m.Name, call: m.Call, code: Code) -> bool:
    """What fails to open is nothing, and has no members."""
    is_handle = code.called(call) in code.knowledge.costs.handles
    is_tested = any(test.order > call.order for test, _ in code.flow.conditions(use))
    return is_handle and isinstance(use.parent, m.Member) and not is_tested


def _is_tidying(call: m.Call) -> bool:
    """The last thing done before an early exit, which is mostly for a graver error."""
    block = call.parent.body if isinstance(call.parent, m.Branch) else []
    return any(isinstance(each, (m.Return, m.Throw)) for each in block[-1:])
