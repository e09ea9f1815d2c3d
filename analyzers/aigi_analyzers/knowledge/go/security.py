"""Where outside data comes from, where it does harm, what makes it safe, and what protects."""

from aigi_analyzers.knowledge.go.calls import (
    CLIENTS,
    CONTEXTS,
    CRYPTO,
    DATABASES,
    EXEC,
    FILEPATH,
    FILES,
    HTTP,
    JSON,
    LOGS,
    REQUESTS,
)
from aigi_analyzers.knowledge.patterns import Patterns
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
from aigi_analyzers.languages.go.lowering import NUMBERS

_JWT = "*jwt{,-go,/v*}"
_COOKIES = Patterns(f"{HTTP}.Cookie{{,().*}} Cookie().* *sessions.Options *fiber{{,/v*}}.Cookie")
PROTECTIONS = Protections(
    tls_off=(Setting(names="InsecureSkipVerify", values=(True,)),),
    tls_bypasses=Patterns("*ssh.InsecureIgnoreHostKey"),
    weak_hashes=Patterns(f"{CRYPTO}{{md5,sha1}}.{{New,Sum}} *md4.New"),
    weak_ciphers=Patterns(f"{CRYPTO}{{des.NewCipher,des.NewTripleDESCipher,rc4.NewCipher}}"),
    fixed_vectors={
        1: Patterns(
            f"{CRYPTO}cipher.{{NewCBCEncrypter,NewCFBEncrypter,NewCTR,NewOFB,NewGCM().Seal}}"
        )
    },
    keyed={
        0: Patterns(f"*.SignedString {CRYPTO}aes.NewCipher *sessions.NewCookieStore"),
        1: Patterns(f"{CRYPTO}hmac.New"),
    },
    salted={1: Patterns("*{pbkdf2,scrypt}.Key *argon2.{Key,IDKey}")},
    token_readers=Patterns("*.ParseUnverified"),
    token_verifiers=Patterns(f"{_JWT}.Parse{{,WithClaims}}"),
    token_checks_off=(Setting(names="SkipClaimsValidation", values=(True,)),),
    signatures=Patterns(f"{CRYPTO}hmac.New().Sum"),
    cors=Patterns("*cors.{Default,AllowAll} *middleware.CORS"),
    cookie_setters=Patterns(f"{HTTP}.Cookie"),
    cookie_flags_off=(Setting(names="Secure HttpOnly HTTPOnly", values=(False,), within=_COOKIES),),
    options_are_methods=True,
    cors_origins=("AllowOrigins", "AllowedOrigins"),
    cors_open=(Setting(names="AllowAllOrigins", values=(True,)),),
    cors_credentials=(Setting(names="AllowCredentials", values=(True,)),),
    cookie_keywords=("Name", "Value"),
    http_only="HttpOnly",
    byte_makers=Patterns("bytes"),
)
_QUERIES = "{Query,QueryRow,Queryx,QueryRowx,Exec,MustExec,Prepare}{,Context}"
_WRITERS = "{ResponseWriter(),gin.Context().Writer,echo.Context().Response()}"
_WRITES = f"{_WRITERS}.{{Write,WriteString,Fprint,Fprintf,Fprintln}}"
_TEMPLATES = "{html/,text/,}template"
SINKS = (
    Sink("sql", Patterns(f"{DATABASES}.{{{_QUERIES},Raw,Where,Or,Not,Having,Order,Group,Joins}}")),
    # pgx takes a context first. sqlx and gorm take the destination.
    Sink("sql", Patterns(f"{DATABASES}.{{First,Find,Take,Last,Delete}}"), 1),
    Sink("sql", Patterns(f"{{Pool(),*pgx*.{{New,Connect}}(),<pool>,*.pool}}.{_QUERIES}"), 1),
    Sink("sql", Patterns(f"*.{{{_QUERIES},Raw,Where,Or,Not,Having}}"), is_vague=True),
    Sink("sql", Patterns(f"*.{_QUERIES} {DATABASES}.{{Get,Select}}"), 1, is_vague=True),
    Sink("filter", Patterns("*ldap{,/v*}.NewSearchRequest"), 6),
    Sink("program", Patterns(f"{EXEC}.Command{{,Context}} os.StartProcess syscall.Exec")),
    Sink("template", Patterns(f"{_TEMPLATES}.New(){{,.Funcs()}}.Parse")),
    Sink("html", Patterns(f"{_TEMPLATES}.{{HTML,JS,HTMLAttr}}")),
    Sink("html", Patterns("echo.Context().HTML"), 1),
    Sink("html", Patterns("gin.Context().Data"), 2, needs="text/html"),
    Sink("html", Patterns(_WRITES), EVERY_ARGUMENT, is_sniffed=True),
    Sink(
        "path",
        Patterns(
            f"{FILES}.{{ReadFile,WriteFile,ReadDir}} {CONTEXTS}.{{File,FileAttachment,SendFile}}"
            " os.{Open,OpenFile,Create,Remove,RemoveAll,Mkdir,MkdirAll,Rename}"
            f" echo.Context().Attachment {_TEMPLATES}.ParseFiles"
        ),
    ),
    Sink("path", Patterns(f"os.Rename {CONTEXTS}.{{SaveUploadedFile,SaveFile}}"), 1),
    Sink("path", Patterns(f"{HTTP}.ServeFile"), 2, refuses=Patterns("*.URL.Path")),
    Sink("request", Patterns(f"{CLIENTS}.{{Get,Head,Post,PostForm}}")),
    Sink("request", Patterns(f"{HTTP}.NewRequest net.Dial{{,Timeout}}"), 1),
    Sink("request", Patterns(f"{HTTP}.NewRequestWithContext"), 2),
    Sink("redirect", Patterns("Ctx().Redirect")),
    Sink("redirect", Patterns("{gin,echo}.Context().Redirect"), 1),
    Sink("redirect", Patterns(f"{HTTP}.Redirect"), 2),
    Sink("lookup", Patterns("plugin.Open reflect.*.{MethodByName,FieldByName}")),
    Sink("log", Patterns(LOGS), EVERY_ARGUMENT),
    Sink("response", Patterns(f"{_WRITES} {JSON}.NewEncoder().Encode")),
    Sink("response", Patterns(f"{CONTEXTS}.{{JSON,String}}"), 1),
    Sink("digest", Patterns(f"{CRYPTO}{{md5,sha1,sha256,sha512}}.{{Sum*,New*().Write}}")),
)
_REQUEST = "{http.Request(),gin.Context().Request,echo.Context().Request()}"
_BINDERS = f"{CONTEXTS}.{{Bind,BindJSON,ShouldBind,ShouldBindJSON,ShouldBindQuery,BodyParser}}"
_URL = "{net/,}url"
_REGEX = "regexp.{MustCompile,Compile}"
_ZIPS = "{archive/,}{zip.{Open,New}Reader().File,tar.NewReader().Next()}"
SECURITY = Security(
    inputs=Inputs(
        parts={
            "posted": "PostForm PostFormValue DefaultPostForm",
            "unlinked": "Header GetHeader Cookie Referer UserAgent",
            "routed": "Param Params URLParam Vars",
            "encoded": "RequestURI RawQuery",
        },
        remote=Patterns(
            f"""{_REQUEST}.{{Body,Header,Form,PostForm,MultipartForm,RequestURI}}
            {_REQUEST}.URL.{{Path,RawQuery,Query(),Query().Get()}}
            {_REQUEST}.{{FormValue,PostFormValue,PathValue,Cookie,FormFile,Referer,UserAgent}}()
            {CONTEXTS}.{{Query,DefaultQuery,GetQuery,QueryParam,Param,Params,GetHeader,Cookie}}()
            {CONTEXTS}.{{PostForm,DefaultPostForm,FormValue,FormFile,GetRawData}}() {_BINDERS}()
            *mux.Vars() *chi{{,/v*}}.URLParam() {_ZIPS}
            {{Listener(),net.Listen(),*tls.Listen()}}.Accept()"""
        ),
        keyboard=Patterns("os.Stdin fmt.Scan{,f,ln}()"),
        environment=Patterns("os.{Getenv,LookupEnv}()"),
        weak_random=Patterns(
            "math/rand{,/v2}.{Int*,Uint*,Float*,N,Read,New().*}() rand.{Intn,IntN,Int63,Int31n}()"
        ),
    ),
    routing=Routing(registrars=Patterns("*.{GET,POST,PUT,PATCH,DELETE}"), mounts=Patterns("*.Use")),
    sinks=SINKS,
    acts={
        "makes folder": Patterns("os.Mkdir{,All}"),
        "lists": Patterns("*.ReadDir"),
        "reads": Patterns("os.Open *.{ReadFile,ServeFile,SendFile,File,FileAttachment}"),
    },
    conversions=Patterns(
        f"""len int int64 uint type.digits strconv.{{Atoi,Itoa,Parse*,Format*}} time.* math.*
        *uuid.* {{encoding/,}}hex.EncodeToString {CRYPTO}{{md5,sha1,sha256,sha512}}.* *bcrypt.*
        net.ParseIP *.ObjectIDFromHex {FILEPATH}.Ext *.Seconds"""
    ),
    sanitisers={
        "sql": Patterns("*pq.Quote{Identifier,Literal} *.Sanitize"),
        "filter": Patterns("*ldap{,/v*}.EscapeFilter"),
        "html": Patterns(
            f"html.EscapeString *template.{{HTML,JS}}EscapeString *.Sanitize {JSON}.Marshal*"
            f" {_URL}.{{Query,Path}}Escape"
        ),
        "path": Patterns(f"{FILEPATH}.{{Base,Ext}} *.SecureJoin type.rooted"),
        "request": Patterns(f"{_URL}.{{Query,Path}}Escape"),
        "redirect": Patterns(f"{_URL}.{{Query,Path}}Escape"),
    },
    escapers={"shell outside quotes": Patterns("*shellescape.Quote *shellquote.Join")},
    decoders=Patterns(f"{_URL}.{{Query,Path}}Unescape html.UnescapeString *.DecodeString"),
    stringifiers=Patterns("string bytes type.character fmt.Sprint{,ln}"),
    joiners=Patterns(f"{FILEPATH}.Join {_URL}.JoinPath"),
    carriers=Patterns(
        f"""append enumerate range.* type.shared fmt.Fscan*
        {{strings,bytes}}.{{Trim*,To*,Split*,Fields,Join,Cut*,New*}}
        {{strings,bytes}}.Replace* {{io,io/ioutil,ioutil}}.{{ReadAll,LimitReader}} bufio.New*
        {JSON}.NewDecoder {FILEPATH}.{{Clean,Abs,Dir,EvalSymlinks}} {_URL}.Parse{{,RequestURI}}"""
    ),
    stores=Patterns(f"{DATABASES}.* {FILES}.* {EXEC}.* {REQUESTS}"),
    common_methods=frozenset(
        "append Get Query String Bytes Text ReadString ReadLine Hostname".split()
    ),
    appenders=frozenset({"WriteString", "WriteByte", "WriteRune", "Fprint", "Fprintf", "Fprintln"}),
    adders=frozenset({"append all"}),
    fillers=(
        Filler(Patterns(f"{_BINDERS} {JSON}.NewDecoder().Decode"), 0),
        Filler(Patterns(f"{JSON}.Unmarshal"), 1),
    ),
    checks=Checks(
        validators={"path": Patterns(f"{FILEPATH}.IsLocal {{io/,}}fs.ValidPath")},
        path_words={"Base": "last part", "Rel": "way between"},
        searches=Patterns("*.MatchString"),
        substitutions=Patterns("strings.ReplaceAll"),
        subject_first=Patterns("strings.ReplaceAll"),
        regex_makers=Patterns(_REGEX),
        url_parsers=Patterns(f"{_URL}.Parse{{,RequestURI}}"),
        resolvers=Patterns(f"{FILEPATH}.{{Clean,Abs,Join,EvalSymlinks}}"),
        harmless_types=NUMBERS | {"bool", "Time", "Duration", "UUID"},
    ),
    protections=PROTECTIONS,
)
