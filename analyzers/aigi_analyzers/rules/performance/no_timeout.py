"""A request may wait for ever."""

from collections.abc import Iterator

from aigi_analyzers.rules.rule import Fault, always, rule
from aigi_analyzers.semantic.code import Code, written


@rule(
    "performance",
    "resource_usage",
    "low",
    fix="Give the request a timeout.",
    codes="B113",
    acquits=always,
)
def no_timeout(code: Code) -> Iterator[Fault]:
    """A request may wait for ever.

    These clients have no timeout unless given one, so a silent server hangs the program.

    Bad (a.py):
        import requests
        def get(url):
            return requests.get(url)
    Good (a.py):
        import requests
        def get(url):
            return requests.get(url, timeout=10)
    Bad (a.js):
        import axios from "axios";
        export const get = (url) => axios.get(url);
    Good (a.js):
        import axios from "axios";
        export const get = (url) => axios.get(url, { timeout: 10000 });
    """
    costs = code.knowledge.costs
    for call in code.calls_to(costs.needs_timeout):
        passes_options = any(getattr(each, "operator", "") == "spread" for each in call.arguments)
        if not passes_options and not any(code.option(call, each) for each in costs.timeouts):
            yield Fault(call, f"`{written(call)}` has no timeout")
