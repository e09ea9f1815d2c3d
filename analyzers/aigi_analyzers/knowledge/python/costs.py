"""What library calls cost in time and resources."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.python.calls import (
    BLOCKING_REQUESTS,
    CONNECTS,
    PLAIN_REQUESTS,
    REQUESTS,
    SPAWNS,
)
from aigi_analyzers.knowledge.python.operations import OPERATIONS
from aigi_analyzers.knowledge.tables.costs import Costs

COSTS = Costs(
    operations=OPERATIONS,
    containers={
        "list": Patterns("list sorted *.{split,splitlines,readlines,fetchall}"),
        "set": Patterns("set frozenset"),
        "map": Patterns("dict collections.{defaultdict,Counter,OrderedDict}"),
        "text": Patterns("str input *.{strip,lower,upper}"),
    },
    container_types={"list": "list", "set": "set", "dict": "map", "str": "text"},
    scans=frozenset({"index", "count", "remove"}),
    sorts=Patterns("sorted *.sort"),
    memoisers=Patterns("{,*.}{cache,lru_cache,cached,memoize}{,()}"),
    requests=Patterns(REQUESTS),
    needs_timeout=Patterns(PLAIN_REQUESTS),
    queries=Patterns(
        "*.{execute,find_one,fetchrow} *.objects.{get,filter} *.query().{filter,filter_by,get}"
    ),
    blocking=Patterns(f"time.sleep input {BLOCKING_REQUESTS} {SPAWNS} os.system"),
    handles=Patterns(f"open io.open codecs.open socket.socket {CONNECTS}"),
    releases=frozenset({"close"}),
    borrowers=Patterns("{json,pickle,yaml,tomllib,csv}.* list print enumerate"),
)
