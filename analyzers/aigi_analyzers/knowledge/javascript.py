"""The browser, Node.js and their common frameworks."""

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

_REQUESTS = (
    "fetch node-fetch got axios axios{,.create()}.{get,post,put,patch,delete,request}"
    " http{,s}.{get,request}"
)
_FILES = "fs{,.promises,/promises,-extra}"
_SHELLS = "child_process.exec{,Sync}"
_SPAWNS = "child_process.{spawn,execFile}{,Sync}"
# Those that are called bare: other undefined names are too often another script's globals.
_CALLABLE_GLOBALS = """
    alert atob btoa cancelAnimationFrame cancelIdleCallback clearImmediate clearInterval
    clearTimeout close confirm createImageBitmap decodeURI decodeURIComponent define encodeURI
    encodeURIComponent escape eval fetch getComputedStyle getSelection import importScripts
    isFinite isNaN matchMedia open parseFloat parseInt postMessage print prompt queueMicrotask
    reportError requestAnimationFrame requestIdleCallback require scroll scrollBy scrollTo
    setImmediate setInterval setTimeout structuredClone super this unescape addEventListener
    removeEventListener dispatchEvent describe it test expect assert fail before after beforeAll
    afterAll beforeEach afterEach context suite xit xdescribe spyOn jQuery $ _ gtag defineProps
    defineEmits defineExpose withDefaults"""

KNOWLEDGE = Knowledge(
    naming=Naming(
        receivers=frozenset({"this"}),
        constructors=frozenset({"constructor"}),
        global_objects=frozenset({"window", "globalThis", "global"}),
        builtins=frozenset(_CALLABLE_GLOBALS.split()),
        constants_are_enforced=True,
        index_file="index",
        imports_are_paths=True,
    ),
    security=Security(
        sources=Patterns(
            "{req,request,<req>,<request>,<ctx>,<ctx>.request}.{body,query,params,cookies,headers}"
            " {<req>,<request>}.{json(),formData(),nextUrl}"
            " {,document.}location.{search,hash,href} document.{URL,referrer}"
        ),
        keyboard=Patterns("process.stdin prompt()"),
        sinks=(
            Sink("sql", Patterns("*.{query,execute,raw,run,all,get,exec,prepare,$queryRawUnsafe}")),
            Sink("shell", Patterns(f"{_SHELLS} shelljs.exec")),
            Sink("shell", Patterns(_SPAWNS), option="shell"),
            Sink("code", Patterns("eval Function vm.runIn{This,New,}Context")),
            Sink("pickle", Patterns("node-serialize.unserialize")),
            Sink("html", Patterns("document.write{,ln} {res,<res>,<response>}.{send,write}")),
            Sink(
                "path",
                Patterns(
                    f"{_FILES}.{{readFile,writeFile,unlink,rm,createReadStream}}{{,Sync}}"
                    " {res,<res>}.{sendFile,download}"
                ),
            ),
            Sink("request", Patterns(_REQUESTS)),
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
    ),
    costs=Costs(
        containers={
            "list": Patterns("Array Array.from Object.{keys,values} *.{split,map,filter,concat}"),
            "set": Patterns("Set WeakSet"),
            "map": Patterns("Map WeakMap"),
            "text": Patterns("String *.{trim,toLowerCase,toUpperCase,join,toString}"),
        },
        container_types={"array": "list", "set": "set", "map": "map", "string": "text"},
        scans=frozenset({"includes", "indexOf", "lastIndexOf", "find", "findIndex"}),
        sorts=Patterns("*.{sort,toSorted}"),
        iterators=frozenset(
            {"forEach", "map", "filter", "reduce", "flatMap", "some", "every", "find", "findIndex"}
        ),
        memoisers=Patterns("{,*.}memoize"),
        requests=Patterns(_REQUESTS),
        needs_timeout=Patterns("axios.{get,post,put,patch,delete}"),
        queries=Patterns("*.{query,execute,findOne,findById,findByPk,findUnique,findFirst}"),
        blocking=Patterns("fs.{readFile,writeFile,appendFile}Sync child_process.*Sync bcrypt*Sync"),
        handles=Patterns(f"{_FILES}.open{{,Sync}} *.getConnection"),
        releases=frozenset({"close", "release", "end", "destroy"}),
    ),
    behaviour=Behaviour(
        effects={
            "the network": Patterns(f"{_REQUESTS} WebSocket XMLHttpRequest"),
            "a database": Patterns("mysql{,2}.createConnection mongoose.connect"),
            "another process": Patterns(f"{_SHELLS} {_SPAWNS}"),
            "the keyboard": Patterns("prompt readline.createInterface"),
        },
        exits=Patterns("process.exit"),
        logs=Patterns("console.* *{log,Log,LOG,pino}*.{debug,info,warn,error}"),
        length=Patterns("*.length"),
        may_be_null=Patterns("*.{match,find}"),
        pure_text_methods=frozenset({"trim", "toUpperCase", "toLowerCase", "concat"}),
        shrinks=frozenset({"splice", "shift", "pop"}),
        broad_errors=Patterns(),
        error_suppressors=Patterns(),
        error_callbacks=frozenset({"catch"}),
        unchecked_responses=Patterns("fetch node-fetch"),
        response_checks=frozenset({"ok", "status"}),
        abstract=Patterns(),
        script_guard=Patterns("require.main"),
    ),
    testing=Testing(
        cases=Patterns("{,*.}{it,test,xit}{,.only,.skip,.each(),.concurrent}"),
        suites=Patterns(
            "{,*.}{describe,xdescribe}{,.only,.skip,.each()} {,*.}{before,after}{,All,Each}"
            " {jest,vi,vitest.vi}.mock"
        ),
        skips=Patterns("*.skip xit xdescribe"),
        assertions=Patterns("{,*.}expect{,.*,()*} {,*.}assert{,.*,/strict*}"),
        mocks=Patterns("{jest,vi,vitest.vi,sinon}.{mock,spyOn,stub}"),
    ),
)
