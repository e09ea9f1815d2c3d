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
    queries=Patterns("*.{query,execute,findOne,findById,findByPk,findUnique,findFirst}"),
    blocking=Patterns("fs.{readFile,writeFile,appendFile}Sync child_process.*Sync bcrypt*Sync"),
    handles=Patterns(f"{FILES}.open{{,Sync}} *.getConnection"),
    releases=frozenset({"close", "release", "end", "destroy"}),
)
