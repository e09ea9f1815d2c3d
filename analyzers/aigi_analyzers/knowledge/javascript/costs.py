"""What library calls cost in time and resources."""

from aigi_analyzers.knowledge.javascript.calls import FILES, REQUESTS
from aigi_analyzers.knowledge.javascript.operations import OPERATIONS
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.costs import Costs

COSTS = Costs(
    operations=OPERATIONS,
    containers={
        "list": Patterns("Array Array.from Object.{keys,values} *.{split,map,filter,concat}"),
        "set": Patterns("Set WeakSet"),
        "map": Patterns("Map WeakMap"),
        "text": Patterns("String *.{trim,toLowerCase,toUpperCase,join,toString}"),
    },
    container_types={"array": "list", "set": "set", "map": "map", "string": "text"},
    scans=frozenset({"includes", "indexOf", "lastIndexOf", "find", "findIndex"}),
    sorts=Patterns("*.{sort,toSorted}"),
    iterators=frozenset(
        {"forEach", "map", "filter", "reduce", "flatMap", "some", "every", "find", "findIndex"}
    ),
    memoisers=Patterns("{,*.}memoize"),
    requests=Patterns(REQUESTS),
    needs_timeout=Patterns("axios.{get,post,put,patch,delete}"),
    queries=Patterns(
        "*.{query,execute,findOne,findById,findByPk,findUnique,findFirst,findMany}"
        " *.{insertOne,updateOne,deleteOne,findByIdAndUpdate}"
    ),
    stalling=Patterns("child_process.*Sync bcrypt*.compareSync crypto.{pbkdf2,scrypt}Sync"),
    blocking=Patterns(
        "fs.{readFile,writeFile,appendFile}Sync child_process.*Sync bcrypt*.{hash,compare}Sync"
        " crypto.{pbkdf2,scrypt}Sync zlib.*Sync"
    ),
    handles=Patterns(f"{FILES}.open{{,Sync}} *.getConnection"),
    releases=frozenset({"close", "release", "end", "destroy"}),
    joiners=Patterns("*.concat"),
    sleeps=Patterns("setTimeout {,<,*.}{sleep,delay}{,>}"),
    file_lines=Patterns(f"{FILES}.readFile{{,Sync}}(){{,.toString()}}.split"),
    async_reads=Patterns(f"{FILES}.readFile *.{{findAll,countDocuments}} <*>.{{get,fetch}}*"),
    file_reads=Patterns(f"{FILES}.readFile{{,Sync}}"),
    file_writes=Patterns(f"{FILES}.{{write,append}}File{{,Sync}}"),
    routes=Patterns("*.{get,post,put,patch,delete,all,use}"),
    has_one_thread=True,
    whole_tables=Patterns("*.{find,findAll,findMany}"),
    open_ended=Patterns(f"{FILES}.readdir{{,Sync}}() <req{{,uest}}>.body{{,.*}}"),
    gathers=Patterns("Promise.{all,allSettled}"),
    task_starters=Patterns("setInterval *.{listen,createServer}"),
    limiters=Patterns("p-{limit,map,queue} bottleneck"),
    effects=Patterns("{,*.}use{,Layout}Effect"),
    view_files=(".vue", ".svelte", ".html"),
    mounts=frozenset({"componentDidMount", "connectedCallback", "ngOnInit"}),
    timers=Patterns("setInterval"),
    timer_stops=Patterns("clear{Interval,Timeout}"),
    listens=Patterns("{,*.}addEventListener *.{on,addListener}"),
    lasting_emitters=frozenset({"window", "document", "process", "globalThis"}),
    listener_stops=frozenset(
        "removeEventListener removeListener removeAllListeners off close disconnect".split()
    ),
    plain_reads=frozenset({"fetch", "axios", "got"}),
    query_steps=frozenset({"sort", "populate", "select", "lean"}),
    query_runners=frozenset({"toArray", "exec", "then"}),
    weak_maps=Patterns("WeakMap()"),
    listener_limits=("once", "signal"),
    options_are_objects=True,
    timeouts=("timeout", "signal"),
)
