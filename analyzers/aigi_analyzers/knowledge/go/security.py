"""Where outside data enters, and what makes it safe."""

from aigi_analyzers.knowledge.go.calls import (
    CONTEXTS,
    CRYPTO,
    DATABASES,
    EXEC,
    FILEPATH,
    FILES,
    JSON,
    REQUESTS,
)
from aigi_analyzers.knowledge.go.protections import PROTECTIONS
from aigi_analyzers.knowledge.go.sinks import SINKS
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import Checks, Filler, Inputs, Routing, Security
from aigi_analyzers.languages.go.lowering import NUMBERS

_REQUEST = "{http.Request(),gin.Context().Request,echo.Context().Request()}"
_BINDERS = f"{CONTEXTS}.{{Bind,BindJSON,ShouldBind,ShouldBindJSON,ShouldBindQuery,BodyParser}}"
_URL = "{net/,}url"
_REGEX = "regexp.{MustCompile,Compile}"
_ZIPS = "{archive/,}{zip.{Open,New}Reader().File,tar.NewReader().Next()}"

SECURITY = Security(
    inputs=Inputs(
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
    conversions=Patterns(
        f"""len int int64 uint type.digits strconv.{{Atoi,Itoa,Parse*,Format*}} time.* math.*
        *uuid.* {{encoding/,}}hex.EncodeToString {CRYPTO}{{md5,sha1,sha256,sha512}}.* *bcrypt.*
        net.ParseIP *.ObjectIDFromHex {FILEPATH}.Ext *.Seconds"""
    ),
    sanitisers={
        "sql": Patterns("*pq.Quote{Identifier,Literal} *.Sanitize"),
        "filter": Patterns("*ldap{,/v*}.EscapeFilter"),
        "shell": Patterns("*shellescape.Quote *shellquote.Join"),
        "html": Patterns(
            f"html.EscapeString *template.{{HTML,JS}}EscapeString *.Sanitize {JSON}.Marshal*"
            f" {_URL}.{{Query,Path}}Escape"
        ),
        "path": Patterns(f"{FILEPATH}.Base *.SecureJoin type.rooted"),
        "request": Patterns(f"{_URL}.{{Query,Path}}Escape"),
        "redirect": Patterns(f"{_URL}.{{Query,Path}}Escape"),
    },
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
    appenders=frozenset({"WriteString", "Fprint", "Fprintf", "Fprintln"}),
    adders=frozenset({"append all"}),
    fillers=(
        Filler(Patterns(f"{_BINDERS} {JSON}.NewDecoder().Decode"), 0),
        Filler(Patterns(f"{JSON}.Unmarshal"), 1),
    ),
    checks=Checks(
        validators={"path": Patterns(f"{FILEPATH}.IsLocal {{io/,}}fs.ValidPath")},
        path_words={"Base": "last part", "Rel": "way between"},
        searches=Patterns("*.MatchString"),
        regex_makers=Patterns(_REGEX),
        url_parsers=Patterns(f"{_URL}.Parse{{,RequestURI}}"),
        resolvers=Patterns(f"{FILEPATH}.{{Clean,Abs,Join,EvalSymlinks}}"),
        harmless_types=NUMBERS | {"bool", "Time", "Duration", "UUID"},
    ),
    protections=PROTECTIONS,
)
