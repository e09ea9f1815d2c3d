"""The calls where a value can do harm."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import EVERY_ARGUMENT, OWNER, Sink

_DATABASE = "*{cur,Cur,conn,Conn,db,DB,database,session,Session,engine,pool,sql}*"
_CLIENTS = (
    "{requests,httpx,requests.{S,s}ession(),httpx.{,Async}Client(),aiohttp.ClientSession(),"
    "urllib3.PoolManager()}"
)
_FAST_HASH = "hashlib.{md5,sha1,sha224,sha256,sha384,sha512,sha3_256,sha3_512,blake2b,blake2s}"
_SPAWNS = "subprocess.{run,call,check_call,check_output,Popen}"
_MONGO = (
    "*.{find_one,find_one_and_*,update_one,update_many,delete_one,delete_many,count_documents}"
    " *{db,ollection,mongo,users}*.find"
)

SINKS = (
    Sink(
        "sql",
        Patterns(
            f"{_DATABASE}.execute{{,many,script}} *.{{executescript,exec_driver_sql}}"
            " sqlalchemy{,.sql}.text pandas.read_sql{,_query} *.objects.raw {,*.}RawSQL"
            " psycopg{,2}.sql.SQL"
        ),
        keywords="sql query",
    ),
    Sink("sql", Patterns("*.objects*.extra"), keywords="where"),
    Sink(
        "sql",
        Patterns(
            "text *.{execute,executemany,raw,fetch,fetchrow,fetchval,fetch_all,query,sql,text}"
        ),
        keywords="sql query",
        is_vague=True,
    ),
    Sink("nosql", Patterns(_MONGO), keywords="filter"),
    Sink("xml", Patterns("lxml.etree.{fromstring,parse,iterparse,XML}")),
    Sink("filter", Patterns("*.xpath lxml.etree.XPath")),
    Sink("filter", Patterns("*.search_s"), 2, "filterstr"),
    Sink("filter", Patterns("ldap3.Connection().search"), 1, "search_filter"),
    Sink(
        "shell",
        Patterns(
            "os.{system,popen} subprocess.{getoutput,getstatusoutput} *.exec_command"
            " asyncio.create_subprocess_shell"
        ),
        keywords="command cmd",
    ),
    Sink("shell", Patterns(_SPAWNS), keywords="args", option="shell"),
    Sink(
        "program",
        Patterns(f"{_SPAWNS} os.exec{{v,vp,l,lp}} asyncio.create_subprocess_exec"),
        keywords="args",
    ),
    Sink("code", Patterns("eval exec")),
    Sink(
        "template",
        Patterns(
            "{,*.}render_template_string {jinja2,mako.template,django.template}.Template"
            " *{nvironment(),env,env>}.from_string"
        ),
        keywords="source",
    ),
    Sink(
        "pickle",
        Patterns(
            "{pickle,_pickle,cPickle,dill,cloudpickle,marshal}.load{,s} jsonpickle.decode"
            " yaml.{unsafe_load,load,load_all} pandas.read_pickle joblib.load shelve.open"
        ),
        unless=Patterns("*{Safe,Base}Loader"),
    ),
    Sink("html", Patterns("{,*.}{Markup,mark_safe,SafeString,HTMLResponse}"), keywords="content"),
    Sink(
        "html",
        Patterns("{,*.}{HttpResponse,make_response} flask.Response <self>.{,wfile.}write"),
        unless=Patterns("content_type mimetype"),
        is_vague=True,
    ),
    Sink("html", Patterns("{,*.}{Http,}Response"), keywords="content text", needs="text/html"),
    Sink(
        "path",
        Patterns(
            "open {io,codecs,aiofiles}.open os.{remove,unlink,rmdir,listdir,makedirs,mkdir}"
            " {os.rename,shutil.{rmtree,copy,copy2,copyfile,move}} {,*.}{send_file,FileResponse}"
            " {,flask.}send_from_directory *{file,files,upload,image,photo,f>,File}*.save"
            " pandas.read_{csv,excel}"
        ),
        keywords="file path path_or_file",
    ),
    Sink("path", Patterns("os.rename shutil.{copy,copy2,copyfile,move}"), 1, "dst"),
    Sink("path", Patterns("*.{read_text,read_bytes,write_text,write_bytes,unlink}"), OWNER),
    Sink(
        "request",
        Patterns(
            f"{_CLIENTS}.{{get,post,put,patch,delete,head,options}}"
            " urllib.request.{urlopen,urlretrieve}"
        ),
        keywords="url",
    ),
    Sink("request", Patterns(f"{_CLIENTS}.{{request,stream}}"), 1, "url"),
    Sink(
        "redirect",
        Patterns("{,*.}{redirect,RedirectResponse,HttpResponse{,Permanent}Redirect}"),
        keywords="url location",
    ),
    Sink("regex", Patterns("re.{compile,search,match,fullmatch,findall,finditer,sub,split}")),
    Sink("lookup", Patterns("getattr setattr"), 1),
    Sink("lookup", Patterns("importlib.import_module __import__")),
    Sink(
        "fields",
        Patterns("*.objects*.{create,update} {,*.,<}{User,Account,Profile,Member,Customer}{,>}"),
        is_vague=True,
    ),
    Sink("fields", Patterns("*.__dict__.update")),
    Sink(
        "log",
        Patterns("print *{log,Log,LOG}*.{debug,info,warn,warning,error,exception,critical}"),
        EVERY_ARGUMENT,
    ),
    Sink("response", Patterns("{,*.}{jsonify,JsonResponse,JSONResponse}"), EVERY_ARGUMENT),
    Sink("digest", Patterns(f"{_FAST_HASH}{{,().update}}")),
    Sink("digest", Patterns("hashlib.new"), 1),
)
