"""What library calls cost in time and resources. A handle closes itself when it is dropped."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.rust.calls import CONNECTION, FILES, REQUESTS, SQLX, VERBS
from aigi_analyzers.knowledge.rust.operations import OPERATIONS
from aigi_analyzers.knowledge.tables.costs import Costs

_MADE = "{,.from,.from_iter,.with_capacity}"

COSTS = Costs(
    operations=OPERATIONS,
    containers={
        "list": Patterns(f"Vec{_MADE} array *.to_vec"),
        "set": Patterns(f"{{,*.}}{{Hash,BTree}}Set{_MADE}"),
        "map": Patterns(f"{{,*.}}{{Hash,BTree}}Map{_MADE}"),
        "text": Patterns(f"String{_MADE} *.{{to_string,to_lowercase,to_uppercase}}"),
    },
    container_types={
        "Vec": "list", "array": "list", "HashSet": "set", "BTreeSet": "set",
        "HashMap": "map", "BTreeMap": "map", "String": "text", "str": "text",
    },
    scans=frozenset({"contains", "position", "find"}),
    sorts=Patterns("*.sort{,_unstable}{,_by,_by_key}"),
    iterators=frozenset("for_each filter filter_map flat_map fold all any find position".split()),
    memoisers=Patterns("{,*.}{cached,memoize}{,()}"),
    requests=Patterns(REQUESTS),
    needs_timeout=Patterns("reqwest.get"),
    queries=Patterns(f"{SQLX}{{,!,()*.bind}} {CONNECTION}.{{execute,query,query_row,query_one}}"),
    blocking=Patterns(
        "{,std.}thread.sleep std.fs.{read,read_to_string,write,copy} reqwest.blocking.get"
        " std.process.Command().*{output,status} {,std.}io.stdin().read_line"
    ),
    sleeps=Patterns("{,std.}thread.sleep tokio.time.sleep"),
    file_lines=Patterns(f"{FILES}.read_to_string().lines"),
    file_reads=Patterns(f"{FILES}.{{read,read_to_string}}"),
    file_writes=Patterns(f"{FILES}.write"),
    routes=Patterns(f"{{,actix_web.,rocket.}}{VERBS} *.route"),
    open_ended=Patterns(f"{FILES}.read_dir() *.fetch_all()"),
    gathers=Patterns("{,*.}{,try_}join_all"),
    limiters=Patterns("{,*.}Semaphore *.{buffered,buffer_unordered}"),
    by_position={"remove": 1, "insert": 2},
)  # fmt: skip
