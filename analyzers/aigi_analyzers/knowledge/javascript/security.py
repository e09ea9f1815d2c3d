"""Where outside data enters, where it does harm, and what makes it safe."""

from aigi_analyzers.knowledge.javascript.calls import FILES, REQUESTS, SHELLS, SPAWNS
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import Security, Sink

SECURITY = Security(
    sources=Patterns(
        "{req,request,<req>,<request>,<ctx>,<ctx>.request}.{body,query,params,cookies,headers}"
        " {<req>,<request>}.{json(),formData(),nextUrl}"
        " {,document.}location.{search,hash,href} document.{URL,referrer}"
    ),
    keyboard=Patterns("process.stdin prompt()"),
    sinks=(
        Sink("sql", Patterns("*.{query,execute,raw,run,all,get,exec,prepare,$queryRawUnsafe}")),
        Sink("shell", Patterns(f"{SHELLS} shelljs.exec")),
        Sink("shell", Patterns(SPAWNS), option="shell"),
        Sink("code", Patterns("eval Function vm.runIn{This,New,}Context")),
        Sink("pickle", Patterns("node-serialize.unserialize")),
        Sink("html", Patterns("document.write{,ln} {res,<res>,<response>}.{send,write}")),
        Sink(
            "path",
            Patterns(
                f"{FILES}.{{readFile,writeFile,unlink,rm,createReadStream}}{{,Sync}}"
                " {res,<res>}.{sendFile,download}"
            ),
        ),
        Sink("request", Patterns(REQUESTS)),
        Sink("redirect", Patterns("{res,<res>,<reply>}.redirect location.{assign,replace}")),
    ),
    markup_properties=frozenset({"innerHTML", "outerHTML", "__html"}),
    conversions=Patterns("{,Number.}parse{Int,Float} Number Boolean Math.* *.{toFixed,digest}"),
    harmless_types=frozenset({"number", "boolean", "bigint", "date"}),
    sanitisers={
        "sql": Patterns("*.{escape,escapeId,escapeIdentifier,escapeLiteral}"),
        "shell": Patterns("shell-quote.quote shell-escape"),
        "html": Patterns(
            "{DOMPurify,dompurify,isomorphic-dompurify}.sanitize escape-html sanitize-html xss"
            " {he,lodash,validator}.{escape,encode} encodeURIComponent"
        ),
        "path": Patterns("path.basename sanitize-filename"),
        "request": Patterns("encodeURIComponent"),
        "redirect": Patterns("encodeURIComponent"),
    },
    validators=Patterns("*.{test,startsWith} Number.isInteger validator.is*"),
    environment=Patterns("process.env.* import.meta.env.*"),
    tls_options=frozenset({"rejectUnauthorized", "strictSSL", "NODE_TLS_REJECT_UNAUTHORIZED"}),
    weak_hashes=Patterns("md5 sha1 {crypto-js,CryptoJS}.{MD5,SHA1}"),
    algorithm_choosers=Patterns("crypto.create{Hash,Cipher,Cipheriv}"),
    weak_random=Patterns("Math.random"),
)
