"""What library calls do, and how they fail."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.behaviour import Behaviour

BEHAVIOUR = Behaviour(
    exits=Patterns("process.exit"),
    logs=Patterns("console.* *{log,Log,LOG,pino}*.{debug,info,warn,error}"),
    length=Patterns("*.length"),
    may_be_null=Patterns("*.{match,find}"),
    pure_text_methods=frozenset({"trim", "toUpperCase", "toLowerCase", "concat"}),
    shrinks=frozenset({"splice", "shift", "pop"}),
    broad_errors=Patterns(),
    error_suppressors=Patterns(),
    error_callbacks=frozenset({"catch"}),
    unchecked_responses=Patterns("fetch node-fetch"),
    response_checks=frozenset({"ok", "status"}),
    abstract=Patterns(),
    script_guard=Patterns("require.main"),
)
