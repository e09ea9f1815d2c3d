"""What library calls cost in time and resources."""

from aigi_analyzers.knowledge.csharp.calls import (
    COMMAND,
    CONNECTIONS,
    DAPPER,
    FILE_OPENS,
    FILE_READS,
    FILE_WRITES,
    REGISTRARS,
    REQUESTS,
    ROUTES,
    TABLE,
)
from aigi_analyzers.knowledge.csharp.operations import OPERATIONS
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.costs import Costs

_FETCHES = "{Find,First,FirstOrDefault,Single,SingleOrDefault,ToList,Count,Any}"

COSTS = Costs(
    operations=OPERATIONS,
    containers={
        "list": Patterns("array List ArrayList *.{Split,ToList,ToArray}"),
        "set": Patterns("{Hash,Sorted}Set *.ToHashSet"),
        "map": Patterns("{,Sorted,Concurrent}Dictionary Hashtable *.ToDictionary"),
        "text": Patterns("string StringBuilder *.{Trim,ToLower,ToUpper,ToString}"),
    },
    container_types={
        **dict.fromkeys("array List IList IReadOnlyList ArrayList".split(), "list"),
        **dict.fromkeys("HashSet ISet IReadOnlySet SortedSet".split(), "set"),
        **dict.fromkeys("Dictionary IDictionary IReadOnlyDictionary".split(), "map"),
        **dict.fromkeys("string String StringBuilder".split(), "text"),
    },
    scans=frozenset({"Contains", "IndexOf", "LastIndexOf"}),
    sorts=Patterns("*.{Sort,OrderBy,OrderByDescending}"),
    iterators=frozenset(
        """ForEach Select SelectMany Where Any All Count Sum Exists Find FindIndex FindAll First
        FirstOrDefault Single SingleOrDefault RemoveAll""".split()
    ),
    requests=Patterns(REQUESTS),
    queries=Patterns(
        f"{COMMAND}.Execute{{Reader,NonQuery,Scalar}}{{,Async}} {DAPPER} *.SaveChanges{{,Async}}"
        f" {{*DbContext(),*Db(),*db}}.*.{_FETCHES} {TABLE}.{_FETCHES}Async"
    ),
    blocking=Patterns("Thread.Sleep Task.Wait{All,Any} *Async().{Wait,GetAwaiter().GetResult}"),
    handles=Patterns(f"{FILE_OPENS} {CONNECTIONS} Tcp{{Client,Listener}} UdpClient ZipFile.Open*"),
    wrappers=Patterns("{Stream,Binary}{Reader,Writer} {Buffered,GZip,Crypto}Stream"),
    file_names=Patterns("text Path.Combine()"),
    text_is_copied=True,
    releases=frozenset({"Close", "CloseAsync", "Dispose", "DisposeAsync", "Stop"}),
    borrowers=Patterns(
        "JsonSerializer.* XmlSerializer().{Serialize,Deserialize} *{Command,DataAdapter}"
        " *.CopyTo{,Async}"
    ),
    joiners=Patterns("*.{Append,Concat}().To{Array,List}"),
    sleeps=Patterns("Thread.Sleep Task.Delay"),
    file_lines=Patterns("File.ReadAllLines"),
    file_reads=Patterns(f"{FILE_READS}{{,Async}}"),
    file_writes=Patterns(f"{FILE_WRITES}{{,Async}}"),
    async_reads=Patterns(f"{FILE_READS}Async"),
    routes=Patterns(f"{ROUTES} {REGISTRARS}"),
    whole_tables=Patterns("{*Context(),*Db()}.*s.ToList{,Async}"),
    open_ended=Patterns("Directory.{Get,Enumerate}Files()"),
    gathers=Patterns("Task.WhenAll"),
    limiters=Patterns("SemaphoreSlim*"),
    by_position={"RemoveAt": 1, "Insert": 2},
)
