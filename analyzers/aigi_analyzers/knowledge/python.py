"""Python's standard library and its common frameworks."""

from aigi_analyzers.knowledge.tables import (
    Behaviour,
    Costs,
    Knowledge,
    Naming,
    Patterns,
    Security,
    Sink,
    Testing,
)

_VERBS = "{get,post,put,patch,delete,head,options}"
_PLAIN_REQUESTS = f"requests.{_VERBS} requests.request urllib.request.urlopen"
_BLOCKING_REQUESTS = f"{_PLAIN_REQUESTS} requests.Session().{_VERBS} httpx.{_VERBS}"
_REQUESTS = (
    f"{_BLOCKING_REQUESTS} {{httpx.Client,httpx.AsyncClient,aiohttp.ClientSession}}().{_VERBS}"
)
_SPAWNS = "subprocess.{run,call,check_call,check_output,Popen}"
_SHELLS = "os.{system,popen} subprocess.{getoutput,getstatusoutput} asyncio.create_subprocess_shell"
_CONNECTS = "{sqlite3,psycopg,psycopg2,pymysql,MySQLdb,mysql.connector,pyodbc}.connect"
_REQUEST_DATA = (
    "{args,form,values,json,data,files,cookies,headers,get_json,get_data,"
    "GET,POST,FILES,COOKIES,body,query_params,path_params}"
)

KNOWLEDGE = Knowledge(
    engines=("ruff", "bandit"),
    naming=Naming(
        receivers=frozenset({"self", "cls"}),
        constructors=frozenset({"__init__", "__post_init__"}),
        global_objects=frozenset({"builtins", "__builtins__"}),
        attribute_getters=frozenset({"getattr"}),
        importers=frozenset({"__import__", "importlib.import_module"}),
        index_file="__init__",
        imports_are_paths=False,
    ),
    security=Security(
        sources=Patterns(f"{{flask.request,quart.request,request,<request>}}.{_REQUEST_DATA}"),
        keyboard=Patterns("input() sys.stdin"),
        routes=Patterns("*.{route,get,post,put,patch,delete,websocket}()"),
        sinks=(
            Sink("sql", Patterns("*.{execute,executemany,executescript,raw,fetch,fetchrow,query}")),
            Sink("sql", Patterns("sqlalchemy.text sqlalchemy.sql.text pandas.read_sql{,_query}")),
            Sink("shell", Patterns(_SHELLS)),
            Sink("shell", Patterns(_SPAWNS), option="shell"),
            Sink("code", Patterns("eval exec")),
            Sink("pickle", Patterns("{pickle,_pickle,dill,marshal}.load{,s} yaml.unsafe_load")),
            Sink("html", Patterns("{,*.}{render_template_string,Markup,mark_safe,HTMLResponse}")),
            Sink(
                "path",
                Patterns("open os.{remove,unlink} shutil.rmtree {,*.}{send_file,FileResponse}"),
            ),
            Sink("request", Patterns(_REQUESTS)),
            Sink("redirect", Patterns("{,*.}{redirect,RedirectResponse,HttpResponseRedirect}")),
        ),
        conversions=Patterns("int float bool len round abs uuid.* decimal.Decimal *.hexdigest"),
        harmless_types=frozenset({"int", "float", "bool", "uuid", "date", "datetime", "literal"}),
        sanitisers={
            "sql": Patterns("psycopg{,2}.sql.{Identifier,Literal}"),
            "shell": Patterns("shlex.{quote,join}"),
            "html": Patterns("{html,markupsafe,flask,django.utils.html}.escape {bleach,nh3}.clean"),
            "path": Patterns("os.path.basename werkzeug.*.{secure_filename,safe_join}"),
            "request": Patterns("urllib.parse.{quote,quote_plus,urlencode}"),
            "redirect": Patterns("{,flask.}url_for django.urls.reverse"),
        },
        validators=Patterns(
            "*.{isdigit,isalnum,isalpha,isidentifier,fullmatch,is_relative_to,startswith} re.match"
        ),
        environment=Patterns("os.getenv os.environ.{get,setdefault}"),
        tls_options=frozenset({"verify", "verify_ssl", "verify_certs", "check_hostname"}),
        weak_hashes=Patterns("hashlib.{md5,sha1}"),
        algorithm_choosers=Patterns("hashlib.new"),
        weak_random=Patterns("random.{random,randint,randrange,choice,choices,sample,getrandbits}"),
    ),
    costs=Costs(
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
        requests=Patterns(_REQUESTS),
        needs_timeout=Patterns(_PLAIN_REQUESTS),
        queries=Patterns(
            "*.{execute,find_one,fetchrow} *.objects.{get,filter} *.query().{filter,filter_by,get}"
        ),
        blocking=Patterns(f"time.sleep input {_BLOCKING_REQUESTS} {_SPAWNS} os.system"),
        handles=Patterns(f"open io.open codecs.open socket.socket {_CONNECTS}"),
        releases=frozenset({"close"}),
        borrowers=Patterns("{json,pickle,yaml,tomllib,csv}.* list print enumerate"),
    ),
    behaviour=Behaviour(
        effects={
            "the network": Patterns(f"{_BLOCKING_REQUESTS} smtplib.SMTP{{,_SSL}}"),
            "a database": Patterns(_CONNECTS),
            "another process": Patterns(f"{_SPAWNS} {_SHELLS}"),
            "the keyboard": Patterns("input getpass.getpass sys.stdin.read{,line,lines}"),
        },
        exits=Patterns("sys.exit os._exit exit quit"),
        logs=Patterns(
            "print traceback.print_exc *{log,Log,LOG}*.{debug,info,warn,warning,error,exception}"
        ),
        length=Patterns("len"),
        may_be_null=Patterns("re.{match,search,fullmatch} re.compile().{match,search,fullmatch}"),
        returns_nothing=frozenset({"sort", "reverse", "append", "extend", "insert", "remove"}),
        pure_text_methods=frozenset({"strip", "lstrip", "rstrip", "upper", "lower", "replace"}),
        shrinks=frozenset({"remove", "pop", "discard", "popitem"}),
        fragile_loops=True,
        lazy_tasks=True,
        broad_errors=Patterns("Exception BaseException"),
        error_suppressors=Patterns("contextlib.suppress suppress"),
        unchecked_responses=Patterns(f"{{requests,httpx}}.{_VERBS}"),
        response_checks=frozenset({"raise_for_status", "status_code", "ok", "is_success"}),
        abstract=Patterns("{,*.}{abstractmethod,abstractproperty,overload,Protocol,ABCMeta,ABC}"),
        script_guard=Patterns("__name__"),
        types_guard=Patterns("{,*.}TYPE_CHECKING"),
    ),
    testing=Testing(
        function_names=Patterns("test test_* test{A,B,C,D,E,F,G,H,I,L,M,N,O,P,R,S,T,U,V,W}*"),
        fixtures=Patterns(
            "pytest{,_asyncio}.fixture{,()} {,async}{setUp,SetUp,tearDown,TearDown}{,Class}"
        ),
        skips=Patterns(
            "pytest.mark.{skip,xfail}{,()} unittest.{skip,expectedFailure}{,()}"
            " pytest.skip *.skipTest"
        ),
        assertions=Patterns("*.assert* pytest.{raises,warns}"),
        mocks=Patterns("{,*.}patch{,.object} *.setattr"),
    ),
)
