"""A web application is started with its debugger on."""

from collections.abc import Iterator

from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.options import is_conditional, matching, options_in

_THIS_MACHINE = ("127.0.0.1", "localhost")


@rule(
    "security",
    "secure_coding_practices",
    "high",
    fix="Take the setting from the environment, and default to off.",
    codes="B201",
    cwe=489,
)
def debug_mode(code: Code) -> Iterator[Fault]:
    """A web application is started with its debugger on.

    The debugger shows the source, and offers a console, to whoever causes an error. A script
    with a `__main__` block is only shown if no command runs it and the project has a usual entry
    point, such as `app.py` or `main.py`.

    Bad (a.py):
        from flask import Flask
        Flask(__name__).run(debug=True)
    Good (a.py):
        from flask import Flask
        Flask(__name__).run()
    """
    hosts = code.fact(options_in).get("host", ())
    served = {host.parent for host, value in hosts if code.names.text(value) not in _THIS_MACHINE}
    for node, _ in matching(code.knowledge.security.protections.debug_on, code):
        if node.parent in served:
            # A function that nothing here calls is a second way in, kept for developers.
            is_run = node.unit.kind == "module" or node.unit in code.callers
            is_sure = is_run and not is_conditional(node, code)
            message = "the debugger is open to the network"
            yield Fault(node, message, confidence="high" if is_sure else "medium")
        else:
            # That is how an application is run while it is being written.
            yield Fault(node, "the debugger is open on this machine", "medium", "medium")
