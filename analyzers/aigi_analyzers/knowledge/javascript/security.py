"""Where outside data comes from, where it does harm, what makes it safe, and what protects."""

from aigi_analyzers.knowledge.javascript.calls import FILES
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import (
    EVERY_ARGUMENT,
    Checks,
    Inputs,
    Protections,
    Routing,
    Security,
    Setting,
    Sink,
)

_JWT = "{jsonwebtoken,jwt}"
_CRYPTO_JS = "{crypto-js,CryptoJS}"
_COOKIES = Patterns(
    "*.{cookie,setCookie} *{cookies,cookies()}.set express-session cookie-session session"
)
PROTECTIONS = Protections(
    tls_off=(
        Setting(names="rejectUnauthorized strictSSL", values=(False,)),
        Setting(names="NODE_TLS_REJECT_UNAUTHORIZED", values=("0", 0)),
    ),
    weak_hashes=Patterns(f"md5 sha1 {_CRYPTO_JS}.{{MD5,SHA1}}"),
    weak_ciphers=Patterns(
        f"crypto.create{{Cipher,Decipher}} {_CRYPTO_JS}.{{DES,TripleDES,RC4,mode.ECB}}"
    ),
    algorithm_choosers=Patterns("crypto.create{Hash,Cipheriv,Decipheriv}"),
    fixed_vectors={2: Patterns("crypto.createCipheriv")},
    keyed={
        0: Patterns("cookie-parser"),
        1: Patterns(
            f"{_JWT}.{{sign,verify}} crypto.create{{Hmac,Cipheriv,Decipheriv}}"
            f" {_CRYPTO_JS}.AES.{{encrypt,decrypt}}"
        ),
    },
    salted={1: Patterns("crypto.{pbkdf2,scrypt}{,Sync}")},
    token_readers=Patterns(f"{_JWT}.decode jose.decodeJwt"),
    token_verifiers=Patterns(f"{_JWT}.verify jose.jwtVerify"),
    token_checks_off=(
        Setting(names="ignoreExpiration", values=(True,)),
        Setting(names="algorithms algorithm", values=("none",), within=Patterns(f"{_JWT}.*")),
    ),
    signatures=Patterns("crypto.createHmac*"),
    cors=Patterns("cors *.enableCors"),
    cookie_setters=Patterns("*.{cookie,setCookie} *{cookies,cookies()}.set"),
    cookie_flags_off=(Setting(names="secure httpOnly", values=(False,), within=_COOKIES),),
    csrf_off=(Setting(names="csrf csrfPrevention csrfProtection checkOrigin", values=(False,)),),
    encoders=frozenset({"encode"}),
    byte_makers=Patterns("*.from"),
    zero_makers=Patterns("{,*.}Buffer.alloc"),
    slow_hashes=frozenset({"pbkdf2", "pbkdf2Sync", "scrypt", "scryptSync"}),
    cors_limits=("origin", "origins"),
    cors_origins=("origin", "origins"),
    cors_credentials=(Setting(names="credentials allowCredentials", values=(True,)),),
    http_only="httpOnly",
)
_DATABASE = "*{conn,Conn,db,DB,database,ool,sql,Sql,equelize,knex,pg.}*"
_RESPONSE = "{res,<res>,<response>,reply,<reply>}{,.*()}"
_SPAWNS = (
    "child_process.{spawn,execFile}{,Sync} cross-spawn{,.sync}"
    " execa{,.sync,.{execa,execaCommand,command}{,Sync}}"
)
# Its `send` gives plain text, and its `sendFile` keeps to the folder that was registered.
_FASTIFY = frozenset({"fastify", "reply"})
_QUERIES = "{findOne,findOneAnd*,updateOne,updateMany,deleteOne,deleteMany,countDocuments}"
SINKS = (
    Sink(
        "sql",
        Patterns(
            f"{_DATABASE}.{{query,execute,raw,prepare,unsafe}} *.$queryRawUnsafe"
            " *.{$executeRawUnsafe,whereRaw,orderByRaw,havingRaw} *equelize*.literal"
        ),
        keywords="sql text",
    ),
    Sink(
        "sql",
        Patterns("query *.{query,execute,raw,run,all,get,each,exec,prepare}"),
        keywords="sql text",
        is_vague=True,
    ),
    Sink("nosql", Patterns(f"*.{_QUERIES} *.find")),
    Sink("filter", Patterns("xpath.select{,1} document.evaluate")),
    Sink("shell", Patterns("child_process.exec{,Sync} shelljs.exec")),
    Sink("shell", Patterns(_SPAWNS), EVERY_ARGUMENT, option="shell"),
    Sink("program", Patterns(_SPAWNS)),
    Sink("code", Patterns("eval vm.{runIn{This,New,}Context,Script}")),
    Sink("code", Patterns("Function"), EVERY_ARGUMENT),
    Sink(
        "template",
        Patterns("{ejs,pug,handlebars,Handlebars}.{render,compile} nunjucks.renderString"),
    ),
    Sink("xml", Patterns("libxmljs{,2}.parseXml{,String}"), option="noent"),
    Sink("pickle", Patterns("{node-serialize,serialize-to-js}.{unserialize,deserialize}")),
    Sink(
        "html", Patterns("document.write{,ln} {$,jQuery,jquery}().html *.createContextualFragment")
    ),
    Sink("html", Patterns("*.insertAdjacentHTML"), 1),
    Sink("html", Patterns("{,*.}{Next,}Response"), needs="text/html"),
    Sink("html", Patterns(f"{_RESPONSE}.{{send,write,end}}"), is_vague=True, unless_under=_FASTIFY),
    Sink("html", Patterns("{$,jQuery}().append"), is_vague=True),
    Sink(
        "path",
        Patterns(
            f"{FILES}.{{readFile,writeFile,appendFile,unlink,rm,rmdir,readdir,mkdir,open,rename,"
            f"copyFile,createReadStream,createWriteStream}}{{,Sync}}"
        ),
    ),
    Sink(
        "path",
        Patterns(f"{_RESPONSE}.{{sendFile,download}}"),
        unless=Patterns("root"),
        unless_under=_FASTIFY,
    ),
    Sink("path", Patterns(f"{FILES}.{{rename,copyFile}}{{,Sync}}"), 1),
    Sink(
        "request",
        Patterns(
            "fetch node-fetch undici.{fetch,request} got{,.get,.post} axios http{,s}.{get,request}"
            " {axios,superagent,needle}.{get,post,put,patch,delete,head,request} <page>.goto"
        ),
        keywords="url host hostname baseURL",
    ),
    Sink(
        "redirect",
        Patterns(
            f"{_RESPONSE}.{{redirect,location}} <ctx>.redirect location.{{assign,replace}}"
            " {,*.}{Next,}Response.redirect next/navigation.redirect *useRouter().{push,replace}"
        ),
        EVERY_ARGUMENT,
    ),
    Sink("regex", Patterns("RegExp")),
    Sink("lookup", Patterns("require import")),
    Sink("fields", Patterns("{,*.,<,*/}{User,Account,Profile,Member,Customer}{,>}{,.create}")),
    Sink("fields", Patterns("*.{findByIdAndUpdate,findOneAndUpdate} {lodash,_}.merge"), 1),
    Sink(
        "log",
        Patterns("console.* *{log,Log,LOG,pino,winston}*.{debug,info,warn,error}"),
        EVERY_ARGUMENT,
    ),
    Sink("response", Patterns(f"{_RESPONSE}.{{send,json,end}} {{,*.}}{{Next,}}Response.json")),
    Sink(
        "digest",
        Patterns(
            "crypto.createHash().update md5 sha1 {crypto-js,CryptoJS}.{MD5,SHA1,SHA256,SHA512}"
        ),
    ),
)
SECURITY = Security(
    inputs=Inputs(
        parts={
            "posted": "body formData",
            "unlinked": "headers header get cookies referrer json file files",
            "whole address": "href URL",
            "encoded": "url originalUrl nextUrl href search hash URL documentURI",
        },
        requests=Patterns("req request <ctx>.request"),
        request_names=frozenset({"req", "request"}),
        request_types=frozenset({"nextrequest", "nextapirequest", "fastifyrequest"}),
        text_fields=frozenset(
            """params headers cookies url originalUrl nextUrl formData text file files header
            get""".split()
        ),
        object_fields=frozenset({"body", "query", "json"}),
        upload_fields=frozenset({"file", "files"}),
        upload_names=frozenset({"originalname", "originalFilename", "name"}),
        address_fields=frozenset("url originalUrl nextUrl href URL documentURI".split()),
        operator=Patterns("process.argv"),
        remote=Patterns("<ctx>.{query,params} next/headers.{headers,cookies}()"),
        browser=Patterns(
            "{,document.}location.{search,hash,href} document.{URL,documentURI,referrer}"
            " {,*.}use{SearchParams,Params}() {,*.}useRouter().query"
            " {,*.}useLocation().{search,hash}"
        ),
        keyboard=Patterns("process.stdin prompt() readline*.question()"),
        keyboard_callbacks=Patterns("readline*.{question,on} {rl,<rl>}.question process.stdin.on"),
        environment=Patterns("process.env import.meta.env"),
        weak_random=Patterns("Math.random()"),
    ),
    routing=Routing(
        registrars=Patterns("*.{get,post,put,patch,delete,all,route}"),
        mounts=Patterns("*.{use,addHook}"),
        handlers=frozenset("GET POST PUT PATCH DELETE getServerSideProps".split()),
        page_properties=frozenset({"params", "searchParams"}),
    ),
    sinks=SINKS,
    acts={
        "makes folder": Patterns("*.mkdir{,Sync}"),
        "lists": Patterns("*.readdir{,Sync}"),
        "reads": Patterns("*.{readFile,open,createReadStream,sendFile,download}{,Sync}"),
        "refuses": Patterns("*.status().{send,end}"),
        "renders": Patterns("*.{inner,outer,insertAdjacent}HTML"),
        "embeds": Patterns("__html"),
    },
    properties={
        "html": Patterns("*.{innerHTML,outerHTML,srcdoc} __html"),
        "redirect": Patterns("{,document.}location{,.href}"),
        "code": Patterns("$where"),
        "regex": Patterns("$regex"),
        # `a[b][c] = d` reaches the prototype of every object when `b` is `__proto__`.
        "lookup": Patterns("[][]"),
    },
    wrappers=Patterns("{,util.}promisify"),
    conversions=Patterns(
        "{,Number.}parse{Int,Float} Number Boolean BigInt Date Math.* {,*.}ObjectId slugify uuid.*"
        " *.{toFixed,toISOString,toLocale{,Date,Time}String,getTime,digest,indexOf} crypto.random*"
        " {bcrypt,bcryptjs,argon2}.*"
    ),
    sanitisers={
        "sql": Patterns(
            "*{ool,onn,db,sql,lient,Sql}*.{escape,escapeId,escapeIdentifier,escapeLiteral,format}"
            " pg-format"
        ),
        "nosql": Patterns("mongo-sanitize *.sanitizeFilter"),
        "shell": Patterns("shescape.*"),
        "html": Patterns(
            "{DOMPurify,dompurify,isomorphic-dompurify}{,()}.sanitize escape-html sanitize-html xss"
            " {he,lodash,_,validator,html-entities}.{escape,encode} encodeURI{,Component}"
        ),
        "path": Patterns("path.{basename,extname} sanitize-filename"),
        "request": Patterns("encodeURIComponent"),
        "redirect": Patterns("encodeURIComponent"),
        "regex": Patterns("escape-string-regexp {lodash,_}.escapeRegExp RegExp.escape"),
        "fields": Patterns("{lodash,_}.pick"),
    },
    escapers={"shell outside quotes": Patterns("shell-quote.quote shell-escape")},
    formatters=Patterns("pg-format *{ool,onn,db,sql,lient,Sql}*.format"),
    raw_slots=Patterns("pg-format"),
    document_stores=Patterns("*{mongo,monk,nedb,typegoose}*"),
    type_setters=Patterns("type contentType setHeader set header writeHead {C,c}ontent-{T,t}ype"),
    transports=("agent", "httpAgent", "httpsAgent", "dispatcher"),
    decoders=Patterns("JSON.parse decodeURI{,Component} unescape atob {querystring,qs}.parse"),
    stringifiers=Patterns("String JSON.stringify *.toString Buffer.{from,concat}"),
    joiners=Patterns("path.{join,resolve}"),
    request_makers=Patterns("Request"),
    carriers=Patterns(
        "URL URLSearchParams url.{parse,URL} Array.from Set Map"
        " structuredClone Object.{assign,freeze,entries,values,fromEntries}"
        " path.* Promise.{resolve,all} marked{,.marked}{,.parse}"
    ),
    key_listers=Patterns("Object.{keys,getOwnPropertyNames}"),
    stores=Patterns(
        "*.{query,execute,findOne*,findById*,findByPk,findUnique,findFirst,findMany}"
        " *.findAll fetch axios{,.*} fs* child_process.* document.* {jsonwebtoken,jwt}.verify"
    ),
    common_methods=frozenset(
        """get getAll pop shift push unshift add set join concat map flatMap filter find forEach
        reduce some every sort reverse flat at then catch entries values keys trim trimStart trimEnd
        toLowerCase toUpperCase slice substring substr charAt split padStart padEnd normalize
        match""".split()
    ),
    checks=Checks(
        validators={
            None: Patterns(
                "Number.is{Integer,SafeInteger,Finite} isFinite *.ObjectId.isValid"
                " validator.is{Int,Numeric,Float,Alpha,Alphanumeric,UUID,MongoId,In}"
                " uuid.validate"
            )
        },
        host_forms=Patterns("net.isIP{,v4,v6} validator.is{IP,FQDN}"),
        operator_strippers=Patterns("{,*/}express-mongo-sanitize"),
        refuters=Patterns("isNaN"),
        searches=Patterns("*.{test,match}"),
        regex_makers=Patterns("RegExp"),
        substitutions=Patterns("*.replace{,All}"),
        replaces_all=False,
        url_parsers=Patterns("URL url.{parse,URL}"),
        resolvers=Patterns("path.{resolve,normalize,join} fs*.realpath{,Sync}"),
        aborts=Patterns("next/navigation.{notFound,redirect} <ctx>.throw"),
        schema_parsers=Patterns(
            "{zod.*,zod/*,z.*,joi.*,Joi.*,yup.*,*chema*}.{parse,safeParse,validate}{,Async,Sync}"
        ),
        harmless_types=frozenset({"number", "integer", "boolean", "bigint", "date"}),
        harmless_fields=Patterns(
            "number int integer boolean bigint date enum nativeEnum literal uuid cuid valid oneOf"
            " alphanum Number Integer is{Int,Numeric,Float,Boolean,UUID,In,Alphanumeric,MongoId}"
            " to{Int,Float}"
        ),
        field_checkers=Patterns("{,express-validator.}{body,param,query,check}"),
        schema_results={"safeParse": "data", "safeParseAsync": "data", "validate": "value"},
        schema_verdicts=frozenset({"success", "error"}),
        schema_makers=Patterns("{zod,z,joi,Joi,yup}.*"),
        field_verdicts="validationResult",
        same_text=frozenset("toLowerCase toUpperCase trim toString".split()),
        recasts=frozenset({"String", "Number"}),
        finders=frozenset({"indexOf"}),
        path_words={"basename": "last part", "relative": "way between"},
    ),
    protections=PROTECTIONS,
    text_setters={"textContent": "innerHTML", "innerText": "innerHTML"},
    raw_tags=Patterns("String.raw"),
)
