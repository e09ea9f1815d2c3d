"""Where outside data enters, and what makes it safe."""

from aigi_analyzers.knowledge.javascript.protections import PROTECTIONS
from aigi_analyzers.knowledge.javascript.sinks import SINKS
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import Checks, Inputs, Routing, Security

SECURITY = Security(
    inputs=Inputs(
        requests=Patterns("req request <ctx>.request"),
        request_names=frozenset({"req", "request"}),
        request_types=frozenset({"nextrequest", "nextapirequest", "fastifyrequest"}),
        text_fields=frozenset(
            """params headers cookies url originalUrl nextUrl formData text file files header
            get""".split()
        ),
        object_fields=frozenset({"body", "query", "json"}),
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
        "shell": Patterns("shell-quote.quote shell-escape shescape.*"),
        "html": Patterns(
            "{DOMPurify,dompurify,isomorphic-dompurify}{,()}.sanitize escape-html sanitize-html xss"
            " {he,lodash,_,validator,html-entities}.{escape,encode} encodeURI{,Component}"
        ),
        "path": Patterns("path.basename sanitize-filename"),
        "request": Patterns("encodeURIComponent"),
        "redirect": Patterns("encodeURIComponent"),
        "regex": Patterns("escape-string-regexp {lodash,_}.escapeRegExp RegExp.escape"),
        "fields": Patterns("{lodash,_}.pick"),
    },
    decoders=Patterns("JSON.parse decodeURI{,Component} unescape atob {querystring,qs}.parse"),
    stringifiers=Patterns("String JSON.stringify *.toString"),
    joiners=Patterns("path.{join,resolve}"),
    carriers=Patterns(
        "URL URLSearchParams url.{parse,URL} Buffer.{from,concat} Array.from Set Map"
        " structuredClone Object.{assign,freeze,entries,values,keys,fromEntries}"
        " path.* Promise.{resolve,all} marked{,.marked}{,.parse}"
    ),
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
                "Number.is{Integer,SafeInteger,Finite} isFinite net.isIP{,v4,v6} *.ObjectId.isValid"
                " validator.is{Int,Numeric,Float,Alpha,Alphanumeric,UUID,IP,FQDN,MongoId,In}"
                " uuid.validate"
            )
        },
        refuters=Patterns("isNaN"),
        searches=Patterns("*.{test,match}"),
        regex_makers=Patterns("RegExp"),
        substitutions=Patterns("*.replace{,All}"),
        replaces_all=False,
        url_parsers=Patterns("URL url.{parse,URL}"),
        resolvers=Patterns("path.{resolve,normalize,join} fs*.realpath{,Sync}"),
        aborts=Patterns("next/navigation.{notFound,redirect} <ctx>.throw"),
        schema_parsers=Patterns(
            "{zod.*,z.*,joi.*,Joi.*,yup.*,*chema*}.{parse,safeParse,validate}{,Async,Sync}"
        ),
        harmless_types=frozenset({"number", "integer", "boolean", "bigint", "date"}),
        harmless_fields=Patterns(
            "number int integer boolean bigint date enum nativeEnum literal uuid cuid valid oneOf"
            " alphanum Number Integer is{Int,Numeric,Float,Boolean,UUID,In,Alphanumeric,MongoId}"
            " to{Int,Float}"
        ),
        field_checkers=Patterns("{,express-validator.}{body,param,query,check}"),
        schema_results={"safeParse": "data", "safeParseAsync": "data", "validate": "value"},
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
