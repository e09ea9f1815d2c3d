"""What library calls cost in time and resources."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.python.calls import (
    BLOCKING_REQUESTS,
    CONNECTS,
    PLAIN_REQUESTS,
    REQUESTS,
)
from aigi_analyzers.knowledge.python.operations import OPERATIONS
from aigi_analyzers.knowledge.tables.costs import Costs

# `Popen` returns as soon as the child has started.
_STALLS = (
    f"time.sleep {BLOCKING_REQUESTS} subprocess.{{run,call,check_call,check_output}} os.system"
    " subprocess.Popen().{wait,communicate}"
)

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
        " *.query.{get,filter,filter_by} *.{insert_one,update_one,delete_one} *.objects.create"
    ),
    stalling=Patterns(_STALLS),
    blocking=Patterns(f"{_STALLS} input"),
    handles=Patterns(
        f"open {{io,codecs,gzip,tarfile,shelve}}.open zipfile.ZipFile socket.socket {CONNECTS}"
        " aiohttp.ClientSession smtplib.SMTP{,_SSL} ftplib.FTP multiprocessing.Pool"
    ),
    releases=frozenset({"close", "quit", "terminate", "detach"}),
    borrowers=Patterns("{json,pickle,yaml,tomllib,csv}.* list print enumerate"),
    joiners=Patterns("pandas.concat numpy.{append,concatenate,vstack,hstack}"),
    sleeps=Patterns("{time,asyncio}.sleep"),
    file_lines=Patterns(
        "{*open(),*.open(),<*>}.readlines {*open().read,*.read_text}().{splitlines,split}"
    ),
    file_reads=Patterns("open pandas.read_{csv,excel,json}"),
    file_writes=Patterns("*.{write_text,to_csv,to_excel,to_json}"),
    endless_memoisers=Patterns("functools.cache"),
    routes=Patterns("*.{route,get,post,put,patch,delete}"),
    whole_tables=Patterns("*.{query,objects,query()}.all *.find"),
    open_ended=Patterns("{os.listdir,glob.glob,*.iterdir,*.rglob,*.fetchall,*.readlines}()"),
    gathers=Patterns("asyncio.{gather,wait,as_completed}"),
    task_starters=Patterns("*.{create_task,ensure_future,start_soon,start_server,serve}"),
    limiters=Patterns("*Semaphore *Limiter *.TCPConnector httpx.Limits"),
    by_position={"pop": 1, "insert": 2},
    subqueries=Patterns("{,*.}{Exists,Subquery,Prefetch,Q}"),
    query_steps=frozenset({"sort"}),
    memoiser_size="maxsize",
    unbound_marks=frozenset({"staticmethod", "classmethod"}),
)
