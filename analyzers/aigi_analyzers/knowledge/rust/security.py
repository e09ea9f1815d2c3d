"""Where outside data enters, and what makes it safe."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.rust.calls import FILES, NUMBERS, SQLX, VERBS
from aigi_analyzers.knowledge.rust.protections import PROTECTIONS
from aigi_analyzers.knowledge.rust.sinks import SINKS
from aigi_analyzers.knowledge.tables.security import Checks, Filler, Inputs, Routing, Security

_ENV = "{env,std.env}"
_READERS = "{serde_json,serde_yaml,serde_urlencoded,toml}.from_{str,slice,value,reader}"
_TEXT = "{String,str,std.str}.from_utf8"
_PATH = "{,path.,std.path.}{Path,PathBuf}"

SECURITY = Security(
    inputs=Inputs(
        request_types=frozenset({"HttpRequest", "ServiceRequest"}),
        text_fields=frozenset("headers uri path query_string match_info cookie cookies".split()),
        remote=Patterns(
            "{,*.}TcpListener*.{accept,incoming}() *{Listener,listener}*.{accept,incoming}()"
        ),
        remote_types=frozenset(
            "TcpStream Multipart RawQuery WebSocket CookieJar HeaderMap".split()
        ),
        remote_marks=Patterns("extract.{Path,Query,Json,Form,TypedHeader,Body}"),
        keyboard=Patterns(f"{{,io.,std.io.,tokio.io.}}stdin() {_ENV}.args{{,_os}}()"),
        environment=Patterns(f"{_ENV}.var() env!() dotenv{{,y}}.var()"),
        # The default generator of `rand` is fit for secrets.
        weak_random=Patterns("fastrand.*() {,*.}SmallRng.*() *.seed_from_u64()"),
    ),
    routing=Routing(
        decorators=Patterns(f"{{,actix_web.,rocket.}}{{{VERBS},route}}"),
        registrars=Patterns("*.route"),
        mounts=Patterns("*.{layer,route_layer,wrap}"),
        injected=Patterns("extract.{State,Extension,Data}"),
        decorators_are_marks=True,
    ),
    sinks=SINKS,
    conversions=Patterns(
        "{*(),<,self.}*{.parse,.len,.count,.is_empty,.finalize,.timestamp} *.from_str_radix"
        " bcrypt.* {,*.}Uuid.* hex.encode {,std.}include_str!"
    ),
    sanitisers={
        "shell": Patterns("shell_escape.* shell_words.quote shlex.{quote,try_quote}"),
        "html": Patterns("{html_escape,htmlescape}.encode* ammonia.* tera.escape_html *.render"),
        "path": Patterns("*.file_name sanitize_filename.sanitize"),
        "request": Patterns("urlencoding.encode"),
        "redirect": Patterns("urlencoding.encode"),
        "regex": Patterns("{,fancy_}regex.escape"),
    },
    decoders=Patterns(f"{_READERS} urlencoding.decode base64.decode"),
    stringifiers=Patterns("*.to_string serde_json.to_string{,_pretty}"),
    joiners=Patterns("*{Path,path,dir,DIR,root,ROOT,base,BASE}*.join"),
    carriers=Patterns(
        f"{{,*.}}Url.parse String{{,.from,.from_utf8_lossy}} {_TEXT} {_PATH}{{,.from}}"
        " {,*.}BufReader {,*.}json! {,*.}Body.from {,std.}mem.take {,std.}cmp.{min,max}"
    ),
    stores=Patterns(f"{SQLX}{{,!}} {FILES}.* *.{{query_row,query_one,query_map}}"),
    common_methods=frozenset(
        """get pop push insert extend join concat map values keys clone to_owned to_vec to_str
        to_path_buf to_string_lossy display trim trim_start trim_end trim_matches trim_start_matches
        trim_end_matches strip_prefix strip_suffix to_lowercase to_uppercase split splitn rsplit
        split_once split_whitespace lines chars bytes collect filter find for_each skip take rev
        take_while enumerate next nth first last lock ok ok_or ok_or_else map_err context
        with_context unwrap_or_default unwrap_or_else unwrap_or query path text
        next_field""".split()
    ),
    appenders=frozenset({"push_str", "write_fmt"}),
    adders=frozenset({"push_back", "push_front", "entry"}),
    getters=frozenset({"get_mut", "remove"}),
    mappers=frozenset({"and_then", "filter_map", "flat_map", "map_or"}),
    word_adders=frozenset({"arg", "args"}),
    fillers=(Filler(Patterns("*.{read,read_exact,read_line,read_to_string,read_to_end}")),),
    fallible=Patterns(
        f"*.{{parse,parse_str,from_str,from_str_radix,try_from,try_into,to_str,to_digit,decode}}"
        f" {_READERS} {_TEXT} {{,*.}}Regex {FILES}.read{{,_to_string}} {{,*.}}File.open"
        " *.{get,get_mut,remove,next,nth,first,last,find,position,split_once,cookie,next_field}"
        " *.{strip_prefix,strip_suffix,as_i64,as_u64,as_f64,as_bool,as_array,as_object,checked_*}"
    ),
    checks=Checks(
        validators={
            None: Patterns("*.is_{,ascii_}{alphanumeric,alphabetic,digit,numeric}"),
            "path": Patterns("*.components().all"),
        },
        refuters=Patterns("*.components().any"),
        searches=Patterns("*.is_match"),
        regex_makers=Patterns("{,regex.}Regex"),
        substitutions=Patterns("*.replace"),
        url_parsers=Patterns("{,*.}Url.parse"),
        resolvers=Patterns("{,*.}canonicalize"),
        harmless_types=frozenset(f"{NUMBERS} bool Uuid IpAddr NaiveDate DateTime".split()),
        same_text=frozenset(
            "to_lowercase to_uppercase to_string trim chars bytes components".split()
        ),
        recasts=frozenset({"String", "Path"}),
        asks_of_all=frozenset({"all"}),
        asks_of_any=frozenset({"any"}),
    ),
    protections=PROTECTIONS,
)
