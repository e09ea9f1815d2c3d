"""Where outside data comes from, where it does harm, what makes it safe, and what protects."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.python.calls import SPAWNS
from aigi_analyzers.knowledge.tables.security import (
    EVERY_ARGUMENT,
    OWNER,
    Checks,
    Inputs,
    Protections,
    Routing,
    Security,
    Setting,
    Sink,
)

_JWT = "{jwt,jose.jwt}"
_PYCRYPTO = "Crypto{,dome}.Cipher"
PROTECTIONS = Protections(
    tls_off=(
        Setting(names="verify_ssl verify_certs ssl_verify check_hostname", values=(False,)),
        Setting(
            names="verify ssl",
            values=(False,),
            within=Patterns(
                "*{requests,httpx,aiohttp,boto3,ession,lient}* *.{get,post,put,request}"
            ),
        ),
        Setting(names="verify_mode cert_reqs", values=("CERT_NONE",)),
    ),
    entities_on=(Setting(names="resolve_entities", values=(True,)),),
    entities_off=(Setting(names="resolve_entities", values=(False, "internal")),),
    tls_bypasses=Patterns("ssl._create_unverified_context"),
    weak_hashes=Patterns(
        "hashlib.{md5,sha1} *.hashes.{MD5,SHA1} Crypto{,dome}.Hash.{MD5,SHA1}.new"
    ),
    weak_ciphers=Patterns(
        f"{_PYCRYPTO}.{{DES,DES3,ARC2,ARC4,Blowfish}}.new *.AES.MODE_ECB *.modes.ECB"
        " *.algorithms.{TripleDES,ARC4,Blowfish} ssl.PROTOCOL_{SSLv2,SSLv3,TLSv1,TLSv1_1}"
    ),
    algorithm_choosers=Patterns("hashlib.new"),
    fixed_vectors={0: Patterns("*.modes.{CBC,CTR,GCM,CFB}"), 2: Patterns(f"{_PYCRYPTO}.AES.new")},
    keyed={
        0: Patterns(f"hmac.new *.Fernet {_PYCRYPTO}.AES.new *.algorithms.AES itsdangerous.*"),
        1: Patterns(f"{_JWT}.{{encode,decode}} {{,*.}}HTTPBasicAuth smtplib.SMTP*().login"),
    },
    salted={2: Patterns("hashlib.pbkdf2_hmac"), 1: Patterns("hashlib.scrypt bcrypt.hashpw")},
    token_readers=Patterns("jose.jwt.get_unverified_claims"),
    token_verifiers=Patterns(f"{_JWT}.decode"),
    token_checks_off=(
        Setting(names="verify_signature verify_exp", values=(False,)),
        Setting(names="verify", values=(False,), within=Patterns(f"{_JWT}.decode")),
        Setting(names="algorithms algorithm", values=("none",), within=Patterns(f"{_JWT}.*")),
    ),
    signatures=Patterns("hmac.{new,digest}*"),
    cors=Patterns("{,flask_cors.}{CORS,cross_origin}"),
    cookie_setters=Patterns("*.set_cookie"),
    cookie_flags_off=(
        Setting(
            names="SESSION_COOKIE_SECURE SESSION_COOKIE_HTTPONLY CSRF_COOKIE_SECURE"
            " REMEMBER_COOKIE_SECURE REMEMBER_COOKIE_HTTPONLY JWT_COOKIE_SECURE",
            values=(False,),
        ),
        Setting(names="secure httponly", values=(False,), within=Patterns("*.set_cookie")),
    ),
    csrf_off=(
        Setting(
            names="WTF_CSRF_ENABLED WTF_CSRF_CHECK_DEFAULT CSRF_ENABLED JWT_COOKIE_CSRF_PROTECT",
            values=(False,),
        ),
    ),
    csrf_exemptions=Patterns("{,*.}csrf_exempt *{csrf,CSRF}*.exempt"),
    debug_on=(
        Setting(
            names="debug", values=(True,), within=Patterns("{<app>,app,*Flask(),*create_app()}.run")
        ),
    ),
    testing_on=(Setting(names="TESTING", values=(True,)),),
    encoders=frozenset({"encode"}),
    byte_makers=Patterns("bytes *.fromhex"),
    tls_preludes=frozenset({"check_hostname"}),
    slow_hashes=frozenset({"hashpw", "checkpw", "pbkdf2_hmac", "pbkdf2", "scrypt"}),
    harmless_hash="usedforsecurity",
    cors_limits=("origin", "origins", "resources"),
    cors_origins=("origin", "origins", "allow_origins", "cors_allowed_origins"),
    cors_open=(Setting(names="CORS_ALLOW_ALL_ORIGINS CORS_ORIGIN_ALLOW_ALL", values=(True,)),),
    cors_credentials=(
        Setting(
            names="credentials supports_credentials allow_credentials CORS_ALLOW_CREDENTIALS",
            values=(True,),
        ),
    ),
    http_only="httponly",
)
_DATABASE = "*{cur,Cur,conn,Conn,db,DB,database,session,Session,engine,pool,sql}*"
_CLIENTS = (
    "{requests,httpx,requests.{S,s}ession(),httpx.{,Async}Client(),aiohttp.ClientSession(),"
    "urllib3.PoolManager()}"
)
_FAST_HASH = "hashlib.{md5,sha1,sha224,sha256,sha384,sha512,sha3_256,sha3_512,blake2b,blake2s}"
_MONGO = (
    "*.{find_one,find_one_and_*,update_one,update_many,delete_one,delete_many,count_documents}"
    " *{db,ollection,mongo,users}*.find"
)
_RENDERERS = "{,flask.,quart.}render_template {,*loader.}render_to_string"
_ARCHIVES = "tarfile.{open,TarFile,TarFile.open}"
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
    Sink("shell", Patterns(SPAWNS), keywords="args", option="shell"),
    Sink(
        "program",
        Patterns(f"{SPAWNS} os.exec{{v,vp,l,lp}} asyncio.create_subprocess_exec"),
        keywords="args",
    ),
    Sink("code", Patterns("eval exec")),
    Sink(
        "code",
        Patterns("sympy{,.core.sympify,.parsing.sympy_parser}.{sympify,parse_expr} pandas.eval"),
        is_vague=True,
    ),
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
            " yaml.{,unsafe_}load{,_all} pandas.read_pickle joblib.load shelve.open"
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
    Sink("path", Patterns(f"{_ARCHIVES}().extract{{,all}}"), OWNER, unless=Patterns("filter")),
    Sink("path", Patterns("os.rename shutil.{copy,copy2,copyfile,move}"), 1, "dst"),
    Sink("path", Patterns("*.{read_text,read_bytes,write_text,write_bytes,unlink,open}"), OWNER),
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
_REGEX = "{re,re.compile(),<*>,*_{RE,REGEX,PATTERN},*{pattern,regex}*}"
SECURITY = Security(
    inputs=Inputs(
        parts={
            "posted": "form POST Form",
            "unlinked": "headers cookies referrer META COOKIES json get_json files FILES"
            " Header Cookie",
            "routed": "path_params view_args match_info",
        },
        requests=Patterns("{flask,quart,bottle}.request request <self>.request"),
        request_names=frozenset({"request"}),
        request_types=frozenset({"httprequest"}),
        text_fields=frozenset(
            """args form values files cookies headers query_string view_args referrer get_data GET
            POST FILES COOKIES META query_params path_params match_info stream""".split()
        ),
        object_fields=frozenset({"json", "get_json", "data", "body"}),
        server_fields=frozenset({"app", "auth", "session", "state", "user"}),
        upload_fields=frozenset({"files", "FILES"}),
        upload_types=frozenset({"uploadfile", "bytes"}),
        # Django cuts an upload's `name` down to its last part.
        upload_names=frozenset({"filename", "raw_filename"}),
        operator=Patterns("sys.argv *.parse_{,known_}args()"),
        commands=Patterns(
            "{click,rich_click,asyncclick}.* {typer.Typer(),*cli*}.command invoke.task"
        ),
        remote=Patterns("<self>.get_{,query_,body_}argument() <websocket>.receive_{text,json}()"),
        keyboard=Patterns("input() raw_input() sys.stdin getpass.getpass() fileinput.input()"),
        environment=Patterns("os.environ os.getenv() django.conf.settings"),
        weak_random=Patterns(
            "{,numpy.}random.{random,randint,randrange,choice,choices,sample,getrandbits,randbytes}()"
            " uuid.uuid1()"
        ),
        picks=Patterns("*.choice()"),
        password_prompts=Patterns("getpass.getpass"),
    ),
    routing=Routing(
        decorators=Patterns("*.{route,api_route,get,post,put,patch,delete,websocket}"),
        markup_frameworks=frozenset({"flask", "quart", "bottle"}),
        tables=Patterns("{,django.urls.}{path,re_path}"),
        view_frameworks=frozenset({"django", "rest_framework"}),
        view_methods=frozenset("get post put patch delete retrieve update destroy".split()),
        view_options=frozenset(
            "template_name context extra_context form obj user exception response".split()
        ),
        injected=Patterns("Depends Security"),
        injected_types=frozenset(
            "response backgroundtasks websocket session asyncsession currentuser".split()
        ),
        response_option="response_class",
        supplied_types=Patterns("Current*"),
    ),
    sinks=SINKS,
    acts={
        "makes folder": Patterns("os.{makedirs,mkdir}"),
        "lists": Patterns("os.listdir"),
        "reads": Patterns("{,*.}{open,send_file,send_from_directory,FileResponse,read_*}"),
    },
    properties={"code": Patterns("$where"), "regex": Patterns("$regex")},
    wrappers=Patterns("functools.partial asgiref.sync.sync_to_async"),
    conversions=Patterns(
        "int float bool len round abs ord hash range isinstance type uuid.* decimal.Decimal"
        " *.{hexdigest,hex,isoformat,strftime,strptime,fromisoformat} hashlib.* hmac.* bcrypt.*"
        " secrets.* {,*.}ObjectId {,*.}slugify math.* os.path.{exists,isfile,isdir}"
    ),
    sanitisers={
        "sql": Patterns("psycopg{,2}.sql.{Identifier,Literal} *.{mogrify,quote_name,quote_ident}"),
        "filter": Patterns("*.escape_filter_chars"),
        "html": Patterns(
            "{,html.,markupsafe.,flask.,django.utils.html.}escape"
            " xml.sax.saxutils.quoteattr {,*.}Markup().{format,join} {,*.}Markup.escape"
            " {,*.}{conditional_escape,format_html_join} django.utils.http.urlencode"
            " {bleach,nh3}.clean {,*.}{format_html,jsonify} {,flask.}url_for"
            f" {_RENDERERS}"
            " urllib.parse.{quote,quote_plus,urlencode}"
        ),
        "path": Patterns("os.path.basename {,*.}{secure_filename,safe_join,get_valid_filename}"),
        "request": Patterns("urllib.parse.{quote,quote_plus,urlencode}"),
        "redirect": Patterns(
            "{,flask.}url_for {,django.urls.}reverse urllib.parse.{quote,quote_plus,urlencode}"
        ),
        "regex": Patterns("re.escape"),
        # What a template shows of its context is not known.
        "response": Patterns(_RENDERERS),
    },
    escapers={
        "sql in quotes": Patterns("*.{,real_}escape_string"),
        "shell outside quotes": Patterns("{shlex,pipes}.{quote,join}"),
        "html outside tags": Patterns("xml.sax.saxutils.escape"),
    },
    formatters=Patterns("{,*.}format_html *.mogrify"),
    slash_keepers=Patterns("urllib.parse.quote"),
    document_stores=Patterns("{pymongo,motor,bson,flask_pymongo,mongoengine,beanie,odmantic}*"),
    type_setters=Patterns(
        "mimetype {content,media}_type {C,c}ontent-{T,t}ype set_header HttpResponse"
    ),
    transports=("transport", "connector"),
    decoders=Patterns(
        "json.load{,s} yaml.safe_load ast.literal_eval urllib.parse.{unquote*,parse_qs*}"
        " html.unescape base64.*decode bytes.fromhex {zlib,gzip}.decompress"
        f" {_ARCHIVES}"
    ),
    stringifiers=Patterns("str repr json.dumps"),
    joiners=Patterns("os.path.join pathlib.{,Pure}Path *.joinpath"),
    carriers=Patterns(
        "list tuple set dict sorted reversed enumerate zip next iter bytes filter max min"
        " io.{Bytes,String}IO copy.{,deep}copy textwrap.dedent shlex.split os.path.*"
        " urllib.parse.{urlparse,urlsplit,urljoin} {,*.}Markup"
        " sqlalchemy{,.sql}.text *.{resolve,absolute,model_dump,dict,to_dict}"
    ),
    request_makers=Patterns("urllib.request.Request"),
    stores=Patterns(
        "open compile *.{execute,fetchone,fetchall,fetchmany,fetchrow,query,filter,filter_by}"
        " *.{first,all,find_one,scalar,scalars} *.objects.* {,*.}get_object_or_404 *.get_or_404"
        " {requests,httpx,subprocess}.*"
    ),
    common_methods=frozenset(
        """get getlist pop append extend add insert update format join items values keys copy strip
        lstrip rstrip lower upper title capitalize casefold split rsplit splitlines partition
        rpartition encode decode read readline readlines removeprefix removesuffix zfill ljust
        rjust center group groups""".split()
    ),
    checks=Checks(
        validators={
            None: Patterns("*.{isdigit,isdecimal,isnumeric,isalnum,isalpha,isidentifier}"),
            "redirect": Patterns("{,*.}{url_has_allowed_host_and_scheme,is_safe_url}"),
        },
        asserters=Patterns("int float uuid.UUID *.strptime"),
        host_forms=Patterns("ipaddress.* socket.inet_aton"),
        host_tests={"is_private": False, "is_global": True},
        field_validators=Patterns("{,*.}{field_validator,validator}"),
        type_tests=Patterns("isinstance"),
        whole_matches=Patterns("*.fullmatch"),
        start_matches=Patterns("*.match"),
        searches=Patterns(f"{_REGEX}.search"),
        regex_makers=Patterns("re.compile"),
        substitutions=Patterns("*.{replace,sub} os.path.splitext"),
        subject_first=Patterns("os.path.splitext"),
        replaces_all=True,
        url_parsers=Patterns("{,urllib.parse.}{urlparse,urlsplit} httpx.URL"),
        resolvers=Patterns("os.path.{realpath,abspath,normpath} *.resolve"),
        aborts=Patterns("{,flask.,quart.}abort"),
        harmless_types=frozenset(
            """int float bool uuid uuid4 date datetime time decimal literal positiveint
            nonnegativeint ipvanyaddress ipv4address""".split()
        ),
        harmless_fields=Patterns(
            "{Integer,Float,Decimal,Boolean,Choice,Date,DateTime,UUID,Slug}Field"
        ),
        same_text=frozenset({"lower", "upper", "strip"}),
        recasts=frozenset({"str", "Path"}),
        path_words={
            "relative_to": "must be inside",
            "parents": "folders above",
            "commonpath": "common start",
            "basename": "last part",
            "relpath": "way between",
        },
    ),
    protections=PROTECTIONS,
)
