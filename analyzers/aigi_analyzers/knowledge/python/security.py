"""Where outside data enters, where it does harm, and what makes it safe."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.python.calls import (
    REQUESTS,
    SHELLS,
    SPAWNS,
)
from aigi_analyzers.knowledge.tables.security import Security, Sink

_REQUEST_DATA = (
    "{args,form,values,json,data,files,cookies,headers,get_json,get_data,"
    "GET,POST,FILES,COOKIES,body,query_params,path_params}"
)

SECURITY = Security(
    sources=Patterns(f"{{flask.request,quart.request,request,<request>}}.{_REQUEST_DATA}"),
    keyboard=Patterns("input() sys.stdin"),
    routes=Patterns("*.{route,get,post,put,patch,delete,websocket}()"),
    sinks=(
        Sink("sql", Patterns("*.{execute,executemany,executescript,raw,fetch,fetchrow,query}")),
        Sink("sql", Patterns("sqlalchemy.text sqlalchemy.sql.text pandas.read_sql{,_query}")),
        Sink("shell", Patterns(SHELLS)),
        Sink("shell", Patterns(SPAWNS), option="shell"),
        Sink("code", Patterns("eval exec")),
        Sink("pickle", Patterns("{pickle,_pickle,dill,marshal}.load{,s} yaml.unsafe_load")),
        Sink("html", Patterns("{,*.}{render_template_string,Markup,mark_safe,HTMLResponse}")),
        Sink(
            "path",
            Patterns("open os.{remove,unlink} shutil.rmtree {,*.}{send_file,FileResponse}"),
        ),
        Sink("request", Patterns(REQUESTS)),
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
)
