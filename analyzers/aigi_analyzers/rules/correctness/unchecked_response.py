"""A response's body is read without a look at its status."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, written


@rule(
    "correctness",
    "edge_case_handling",
    "low",
    fix="Check the status before reading the body.",
    presumes="the request can be refused, and nothing else notices",
)
def unchecked_response(code: Code) -> Iterator[Fault]:
    """A response's body is read without a look at its status.

    These clients do not raise on a 404 or a 500, so an error page is taken for data.

    Bad (a.js):
        export async function load(url) {
          const response = await fetch(url);
          return response.json();
        }
    Good (a.js):
        export async function load(url) {
          const response = await fetch(url);
          if (!response.ok) throw new Error(response.statusText);
          return response.json();
        }
    """
    behaviour = code.knowledge.behaviour
    for call in code.calls_to(behaviour.unchecked_responses):
        read = _members_read(call, code)
        is_checked = None in read or read & behaviour.response_checks
        if read & behaviour.response_bodies and not is_checked:
            yield Fault(call, f"the status of `{written(call)}` is never checked")


def _members_read(call: m.Call, code: Code) -> set[str | None]:
    """Of a call's result, other than to release it. None where the result is used whole."""
    users = [call.with_await.parent]
    if name := code.names.holder_of(call):
        users = [use.parent for use in code.uses(name)]
    releases = code.knowledge.costs.releases
    readers = (each for each in users if each and getattr(each.parent, "name", "") not in releases)
    return {each.name if isinstance(each, m.Member) else None for each in readers}
