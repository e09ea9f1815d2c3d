"""What library calls cost in time and resources."""

from aigi_analyzers.knowledge.c.names import MAPS, SETS, SQL_METHODS, TEXTS
from aigi_analyzers.knowledge.c.operations import OPERATIONS
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.costs import Costs

COSTS = Costs(
    operations=OPERATIONS,
    containers={
        "list": Patterns("array vector"),
        "set": Patterns(SETS),
        "map": Patterns(MAPS),
        "text": Patterns(f"{TEXTS} to_string"),
    },
    container_types={
        **dict.fromkeys(("array", "vector", "span"), "list"),
        **dict.fromkeys(SETS.split(), "set"),
        **dict.fromkeys(MAPS.split(), "map"),
        **dict.fromkeys(TEXTS.split(), "text"),
    },
    scans=frozenset({"occurrences"}),
    sorts=Patterns("sort stable_sort qsort"),
    requests=Patterns("curl_easy_perform cpr.{Get,Post,Put,Delete} Client().{Get,Post,Put,Delete}"),
    queries=Patterns(
        f"sqlite3_exec mysql_{{,real_}}query PQexec{{,Params,Prepared}} {SQL_METHODS}"
    ),
    sleeps=Patterns("sleep usleep nanosleep Sleep this_thread.sleep_{for,until}"),
    by_position={"pop": 1, "insert": 2},
)
