"""Where outside data enters, and what makes it safe."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.python.protections import PROTECTIONS
from aigi_analyzers.knowledge.python.sinks import SINKS
from aigi_analyzers.knowledge.tables.security import Checks, Inputs, Routing, Security

_REGEX = "{re,re.compile(),<*>,*_{RE,REGEX,PATTERN},*{pattern,regex}*}"

SECURITY = Security(
    inputs=Inputs(
        requests=Patterns("{flask,quart,bottle}.request request <self>.request"),
        request_names=frozenset({"request"}),
        request_types=frozenset({"httprequest"}),
        text_fields=frozenset(
            """args form values files cookies headers query_string view_args referrer get_data GET
            POST FILES COOKIES META query_params path_params match_info stream""".split()
        ),
        object_fields=frozenset({"json", "get_json", "data", "body"}),
        remote=Patterns("<self>.get_{,query_,body_}argument() <websocket>.receive_{text,json}()"),
        keyboard=Patterns("input() raw_input() sys.stdin getpass.getpass() fileinput.input()"),
        environment=Patterns("os.environ os.getenv() django.conf.settings"),
        weak_random=Patterns(
            "{,numpy.}random.{random,randint,randrange,choice,choices,sample,getrandbits,randbytes}()"
            " uuid.uuid1()"
        ),
        password_prompts=Patterns("getpass.getpass"),
    ),
    routing=Routing(
        decorators=Patterns("*.{route,api_route,get,post,put,patch,delete,websocket}"),
        markup_frameworks=frozenset({"flask", "quart", "bottle"}),
        tables=Patterns("django.urls.path path"),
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
    properties={"code": Patterns("$where"), "regex": Patterns("$regex")},
    wrappers=Patterns("functools.partial asgiref.sync.sync_to_async"),
    conversions=Patterns(
        "int float bool len round abs ord hash range isinstance type uuid.* decimal.Decimal"
        " *.{hexdigest,hex,isoformat,strftime,strptime,fromisoformat} hashlib.* hmac.* bcrypt.*"
        " secrets.* ipaddress.* {,*.}ObjectId {,*.}slugify math.* os.path.{exists,isfile,isdir}"
    ),
    sanitisers={
        "sql": Patterns(
            "psycopg{,2}.sql.{Identifier,Literal} *.{escape_string,mogrify,quote_name}"
        ),
        "filter": Patterns("*.escape_filter_chars"),
        "shell": Patterns("{shlex,pipes}.{quote,join}"),
        "html": Patterns(
            "{,html.,markupsafe.,flask.,django.utils.html.,xml.sax.saxutils.}escape"
            " {bleach,nh3}.clean {,*.}{format_html,render_template,render_to_string,jsonify}"
            " urllib.parse.{quote,quote_plus,urlencode}"
        ),
        "path": Patterns("os.path.basename {,*.}{secure_filename,safe_join,get_valid_filename}"),
        "request": Patterns("urllib.parse.{quote,quote_plus,urlencode}"),
        "redirect": Patterns(
            "{,flask.}url_for {,django.urls.}reverse urllib.parse.{quote,quote_plus,urlencode}"
        ),
        "regex": Patterns("re.escape"),
    },
    decoders=Patterns(
        "json.load{,s} yaml.safe_load ast.literal_eval urllib.parse.{unquote*,parse_qs*}"
        " html.unescape base64.*decode bytes.fromhex {zlib,gzip}.decompress"
    ),
    stringifiers=Patterns("str repr json.dumps"),
    joiners=Patterns("os.path.join pathlib.{,Pure}Path *.joinpath"),
    carriers=Patterns(
        "list tuple set dict sorted reversed enumerate zip next iter bytes filter max min"
        " io.{Bytes,String}IO copy.{,deep}copy textwrap.dedent shlex.split os.path.*"
        " urllib.parse.{urlparse,urlsplit,urljoin} urllib.request.Request {,*.}Markup"
        " sqlalchemy{,.sql}.text *.{resolve,absolute,model_dump,dict,to_dict}"
    ),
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
        asserters=Patterns("int float uuid.UUID ipaddress.* socket.inet_aton *.strptime"),
        type_tests=Patterns("isinstance"),
        whole_matches=Patterns("*.fullmatch"),
        start_matches=Patterns("*.match"),
        searches=Patterns(f"{_REGEX}.search"),
        regex_makers=Patterns("re.compile"),
        substitutions=Patterns("*.{replace,sub}"),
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
