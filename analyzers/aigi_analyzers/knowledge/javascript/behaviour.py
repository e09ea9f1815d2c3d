"""What library calls do, and how they fail."""

from aigi_analyzers.knowledge.javascript.values import VALUES
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.behaviour import Behaviour, Raised

BEHAVIOUR = Behaviour(
    values=VALUES,
    exits=Patterns("{,node:}process.{exit,abort} Deno.exit"),
    never_returns=frozenset({"noreturn"}),
    logs=Patterns("console.* *{log,Log,LOG,pino}*.{debug,info,warn,error}"),
    length=Patterns("*.length"),
    may_be_null=Patterns("*.{match,find}"),
    returns_nothing=frozenset({"forEach"}),
    pure_text_methods=frozenset(
        "trim toUpperCase toLowerCase concat replace replaceAll slice filter".split()
    ),
    shrinks=frozenset({"splice", "shift", "pop"}),
    removal_only_skips=True,
    grows=frozenset({"push", "unshift"}),
    tasks=Patterns(
        """fetch fetch().{json,text} axios.{get,post,put,patch,delete} Promise.{all,allSettled}
        {fs/promises,fs.promises}.{readFile,readdir,stat}"""
    ),
    impatient=frozenset({"forEach", "filter", "some", "every", "find"}),
    task_methods=frozenset({"then", "catch", "finally"}),
    error_callbacks=frozenset({"catch"}),
    expects_error=Patterns("{,*.}throws"),
    unchecked_responses=Patterns("fetch node-fetch"),
    response_checks=frozenset({"ok", "status"}),
    script_guard=Patterns("require.main"),
    raised=Raised(bad_type=("TypeError",), probes=("TypeError",)),
    declaration_files=(".d.ts", ".d.mts", ".d.cts"),
)
