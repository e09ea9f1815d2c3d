"""Where outside data comes from, where it does harm, what makes it safe, and what protects."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.rust.calls import (
    COMMAND,
    CONNECTION,
    FILE,
    FILES,
    LOGS,
    NUMBERS,
    REQUESTS,
    SQLX,
    VERBS,
)
from aigi_analyzers.knowledge.tables.security import (
    EVERY_ARGUMENT,
    Checks,
    Filler,
    Inputs,
    Protections,
    Routing,
    Security,
    Setting,
    Sink,
)

PROTECTIONS = Protections(
    tls_off=(
        Setting(
            names="danger_accept_invalid_certs danger_accept_invalid_hostnames", values=(True,)
        ),
    ),
    tls_bypasses=Patterns("{,*.}SslVerifyMode.NONE"),
    weak_hashes=Patterns("md5.compute {,*.}{Md5,Md4,Sha1}{,.digest} {,*.}MessageDigest.{md5,sha1}"),
    weak_ciphers=Patterns(
        "{des,rc4,blowfish}.{Des,TdesEde3,Rc4,Blowfish}{,.*} ecb.{En,De}cryptor{,.*}"
        " {,*.}Cipher.{des_*,rc4,aes_*_ecb}"
    ),
    fixed_vectors={0: Patterns("{,*.}Nonce.from_slice")},
    keyed={
        0: Patterns(
            "{,*.}{En,De}codingKey.from_secret *{Hmac,Aes,ChaCha}*.new_from_slice"
            " {,*.}Key.{from,from_slice}"
        )
    },
    salted={1: Patterns("{,*.}pbkdf2_hmac *.hash_password_into argon2.hash_encoded")},
    token_readers=Patterns(
        "{,*.}{dangerous_insecure_decode,insecure_decode} *.insecure_disable_signature_validation"
    ),
    token_checks_off=(Setting(names="validate_exp", values=(False,)),),
    cors=Patterns("{,*.}{CorsLayer,Cors}.{permissive,very_permissive} *.allow_any_origin"),
    signatures=Patterns("*{Hmac,hmac}*.{finalize*,sign}"),
    cookie_flags_off=(
        Setting(
            names="secure http_only set_secure set_http_only cookie_secure with_secure",
            values=(False,),
            within=Patterns("*{Cookie,cookie,Session}*"),
        ),
    ),
    options_are_methods=True,
    byte_makers=Patterns("*.from"),
    slow_hashes=frozenset({"pbkdf2_hmac", "pbkdf2", "scrypt"}),
    cors_credentials=(Setting(names="allow_credentials supports_credentials", values=(True,)),),
)
_RUNS = "{execute,execute_batch,batch_execute,simple_query,prepare,prepare_cached,query,query_*}"
_HASHES = "{,*.}{Md5,Sha1,Sha256,Sha512}"
SINKS = (
    Sink(
        "sql",
        Patterns(f"{SQLX} {{,*.}}{{sql_query,QueryBuilder}} {CONNECTION}.{{execute*,prepare*}}"),
    ),
    Sink("sql", Patterns(f"*.{_RUNS} *.fetch_{{all,one,optional}}"), is_vague=True),
    Sink("sql", Patterns("{,*.}Statement.from_string"), 1),
    Sink("filter", Patterns("*{ldap,Ldap}*.search"), 2),
    Sink("program", Patterns(COMMAND)),
    Sink("code", Patterns("{,*.}{Engine,Lua}().{eval,eval_expression,run,load}")),
    Sink("template", Patterns("*.{render_str,render_template} {,*.}Tera.one_off")),
    Sink("html", Patterns("{,*.}{Html,RawHtml,PreEscaped} warp.reply.html")),
    Sink("html", Patterns("*.set_inner_html")),
    Sink("html", Patterns("*{HttpResponse.*,Response.builder}()*.body"), is_vague=True),
    Sink(
        "path",
        Patterns(
            f"{FILES}.{{read,read_to_string,write,remove_file,remove_dir,remove_dir_all,read_dir,"
            f"create_dir,create_dir_all,copy,rename}} {FILE}.{{open,create}}"
            " {,*.}NamedFile.open{,_async} {,*.}OpenOptions()*.open {,*.}ServeFile"
        ),
    ),
    Sink("path", Patterns(f"{FILES}.{{copy,rename}}"), 1),
    Sink("request", Patterns(f"{REQUESTS} {{,*.}}TcpStream.connect")),
    Sink("redirect", Patterns("{,*.}Redirect.{to,temporary,permanent,found}")),
    Sink("regex", Patterns("{,fancy_regex.}RegexBuilder fancy_regex.Regex")),
    Sink("lookup", Patterns("libloading.Library")),
    Sink("log", Patterns(LOGS), EVERY_ARGUMENT),
    Sink("response", Patterns("{,axum.,*.web.}Json *HttpResponse.*()*.{json,body}")),
    Sink("digest", Patterns(f"md5.compute {_HASHES}{{.digest,().update}} sha256.digest")),
)
_ENV = "{env,std.env}"
_READERS = "{serde_json,serde_yaml,serde_urlencoded,toml}.from_{str,slice,value,reader}"
_TEXT = "{String,str,std.str}.from_utf8"
_PATH = "{,path.,std.path.}{Path,PathBuf}"
SECURITY = Security(
    inputs=Inputs(
        parts={
            "posted": "Form",
            "unlinked": "headers cookie cookies Json HeaderMap CookieJar TypedHeader",
            "routed": "match_info",
        },
        request_types=frozenset({"HttpRequest", "ServiceRequest"}),
        text_fields=frozenset("headers uri path query_string match_info cookie cookies".split()),
        remote=Patterns(
            "{,*.}TcpListener*.{accept,incoming}() *{Listener,listener}*.{accept,incoming}()"
        ),
        remote_types=frozenset(
            "TcpStream Multipart RawQuery WebSocket CookieJar HeaderMap".split()
        ),
        remote_marks=Patterns("extract.{Path,Query,Json,Form,TypedHeader,Body}"),
        keyboard=Patterns("{,io.,std.io.,tokio.io.}stdin()"),
        operator=Patterns(f"{_ENV}.args{{,_os}}()"),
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
    acts={
        "makes folder": Patterns("*create_dir{,_all}"),
        "lists": Patterns("*read_dir"),
        "reads": Patterns("{,*.}{read,read_to_string,open}"),
    },
    conversions=Patterns(
        "{*(),<,self.}*{.parse,.len,.count,.is_empty,.finalize,.timestamp} *.from_str_radix"
        " bcrypt.* {,*.}Uuid.* hex.encode {,std.}include_str!"
    ),
    sanitisers={
        "html": Patterns("{html_escape,htmlescape}.encode* ammonia.* tera.escape_html *.render"),
        "path": Patterns("*.{file_name,extension} sanitize_filename.sanitize"),
        "request": Patterns("urlencoding.encode"),
        "redirect": Patterns("urlencoding.encode"),
        "regex": Patterns("{,fancy_}regex.escape"),
    },
    escapers={
        "shell outside quotes": Patterns("shell_escape.* shell_words.quote shlex.{quote,try_quote}")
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
