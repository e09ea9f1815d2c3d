"""What library calls do, and how they fail."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.rust.calls import CONNECTION, FILES, LOGS
from aigi_analyzers.knowledge.tables.behaviour import Behaviour
from aigi_analyzers.knowledge.tables.errors import Errors
from aigi_analyzers.knowledge.tables.values import Values

BEHAVIOUR = Behaviour(
    values=Values(
        is_strict=True,
        needs_items=Patterns("*().{max,min,first,last}"),
        characters_are_numbers=True,
    ),
    exits=Patterns("{,std.}process.{exit,abort}"),
    asserts_are_optional=True,
    never_returns=frozenset({"noreturn"}),
    logs=Patterns(LOGS),
    length=Patterns("*.len"),
    returns_nothing=frozenset("sort sort_unstable sort_by sort_by_key dedup retain".split()),
    pure_text_methods=frozenset(
        "trim trim_start trim_end to_uppercase to_lowercase to_ascii_lowercase".split()
    ),
    shrinks=frozenset("remove swap_remove pop pop_front pop_back".split()),
    grows=frozenset("push push_back push_front insert".split()),
    lazy_tasks=True,
    tasks=Patterns("tokio.time.{sleep,timeout} tokio.fs.{read,read_to_string,write} reqwest.get"),
    task_methods=frozenset(
        "boxed boxed_local map map_err map_ok and_then then fuse shared instrument".split()
    ),
    cases_stand_alone=True,
    break_leaves_switch=False,
    unchecked_responses=Patterns("reqwest{,.blocking}.get *.send"),
    response_checks=frozenset({"status", "error_for_status", "error_for_status_ref"}),
    # A function for one platform may have nothing to do there, nor need a trait's default.
    abstract=Patterns("cfg() trait"),
    results_are_enforced=True,
)
ERRORS = Errors(
    types=frozenset({"Result"}),
    fallible=Patterns(
        f"{FILES}.{{write,copy,rename,create_dir,create_dir_all,set_permissions}}"
        f" {{,*.}}File.create*.write{{,_all}} *.{{read_line,read_exact,commit}}"
        f" {CONNECTION}.execute{{,_batch}} {{,sqlx.}}query{{,!}}()*.execute"
    ),
    must_use=Patterns(f"*.{{write_all,write_fmt}} {FILES}.remove_{{file,dir,dir_all}}"),
)
