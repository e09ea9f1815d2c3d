"""Where outside data comes from, where it does harm, what makes it safe, and what protects."""

from aigi_analyzers.knowledge.csharp.calls import (
    ADAPTERS,
    COMMAND,
    COMMANDS,
    DAPPER,
    FILE_OPENS,
    FILE_READS,
    FILE_WRITES,
    LOGS,
    NUMBERS,
    REGISTRARS,
    REQUESTS,
    ROUTES,
    TABLE,
)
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

_HANDLER = "JwtSecurityTokenHandler()"
PROTECTIONS = Protections(
    tls_off=(
        Setting(
            names="""ServerCertificateCustomValidationCallback ServerCertificateValidationCallback
            RemoteCertificateValidationCallback""",
            values=("DangerousAcceptAnyServerCertificateValidator", True),
        ),
    ),
    entity_loaders=Patterns("XmlUrlResolver"),
    entities_off=(
        Setting(names="XmlResolver", values=(None,), within=Patterns("XmlDocument*")),
        Setting(names="DtdProcessing", values=("Prohibit", "Ignore")),
    ),
    weak_hashes=Patterns(
        "{MD5,SHA1}.{Create,HashData} {MD5,SHA1}CryptoServiceProvider SHA1Managed"
        " {DES,TripleDES,RC2}{.Create,CryptoServiceProvider}"
    ),
    weak_ciphers=Patterns(
        "CipherMode.ECB {SslProtocols,SecurityProtocolType}.{Ssl2,Ssl3,Tls,Tls11}"
    ),
    algorithm_choosers=Patterns("HashAlgorithm.Create"),
    fixed_vectors={1: Patterns("*.CreateEncryptor")},
    keyed={0: Patterns("SymmetricSecurityKey HMACSHA{1,256,384,512} *.Create{En,De}cryptor")},
    salted={1: Patterns("Rfc2898DeriveBytes{,.Pbkdf2} KeyDerivation.Pbkdf2")},
    token_readers=Patterns(f"{_HANDLER}.Read{{,Jwt}}Token"),
    token_verifiers=Patterns(f"{_HANDLER}.ValidateToken{{,Async}}"),
    token_checks_off=(Setting(names="RequireSignedTokens RequireExpirationTime", values=(False,)),),
    signatures=Patterns("HMACSHA*.{ComputeHash,HashData}"),
    cors=Patterns("*.AllowAnyOrigin"),
    cookie_flags_off=(
        Setting(names="Secure HttpOnly", values=(False,), within=Patterns("*Cookie*")),
    ),
    csrf_exemptions=Patterns("IgnoreAntiforgeryToken"),
    options_are_methods=True,
    byte_makers=Patterns("*.GetBytes"),
    cors_origins=("origins",),
    cors_credentials=(Setting(names="AllowCredentials", values=(True,)),),
)
_RESULTS = "{,Results.,TypedResults.}"
_HASHES = "{MD5,SHA1,SHA256,SHA512}"
SINKS = (
    # `FromSql` and `FromSqlInterpolated` turn their holes into parameters.
    Sink(
        "sql",
        Patterns(f"{COMMANDS} {ADAPTERS} {DAPPER} *.{{FromSql,ExecuteSql,SqlQuery}}Raw{{,Async}}"),
        keywords="sql cmdText",
    ),
    Sink("filter", Patterns("*.{SelectNodes,SelectSingleNode,XPathSelectElement{,s}}")),
    Sink("filter", Patterns("DirectorySearcher"), keywords="Filter"),
    Sink("program", Patterns("Process.Start ProcessStartInfo"), keywords="FileName"),
    # The arguments are one line, which a value can add to.
    Sink("shell", Patterns("Process.Start ProcessStartInfo"), 1, "Arguments", is_vague=True),
    Sink("shell", Patterns("PowerShell*.AddScript")),
    Sink("code", Patterns("CSharpScript.{Evaluate,Run}Async DataTable().Compute")),
    Sink(
        "pickle", Patterns("{Binary,Soap,Los}Formatter().Deserialize NetDataContractSerializer().*")
    ),
    Sink("xml", Patterns("XmlDocument().{Load,LoadXml} XmlReader.Create XmlTextReader")),
    Sink("html", Patterns("{,*.}Html.Raw {Html,Markup}String {,*.}Response.Write")),
    Sink("html", Patterns(f"{_RESULTS}Content"), needs="text/html"),
    Sink(
        "path",
        Patterns(
            f"{{{FILE_READS},{FILE_WRITES}}}{{,Async}} {FILE_OPENS}"
            " File.{Delete,Copy,Move,ReadLines} Directory.{Delete,GetFiles,EnumerateFiles}"
            " PhysicalFile"
        ),
    ),
    Sink("path", Patterns("File.{Copy,Move}"), 1),
    Sink("request", Patterns(f"{REQUESTS} WebRequest.Create")),
    Sink("request", Patterns("HttpRequestMessage"), 1),
    Sink("redirect", Patterns(f"{_RESULTS}Redirect{{,Permanent}} {{,*.}}Response.Redirect")),
    Sink("regex", Patterns("Regex")),
    Sink("regex", Patterns("Regex.{IsMatch,Match,Matches,Replace,Split}"), 1),
    Sink("lookup", Patterns("Type.GetType Assembly.Load* *.GetType().GetMethod")),
    Sink("log", Patterns(LOGS), EVERY_ARGUMENT),
    Sink("response", Patterns(f"{_RESULTS}{{Ok,Json}}")),
    Sink("digest", Patterns(f"{_HASHES}{{(),.Create()}}.ComputeHash {_HASHES}.HashData")),
)
_REQUEST = "{Request,HttpRequest(),this.Request,*Context{,(),.Current}.Request}"
SECURITY = Security(
    inputs=Inputs(
        parts={
            "posted": "Form FromForm",
            "unlinked": "Headers Cookies FromBody FromHeader",
            "routed": "RouteValues",
            "encoded": "QueryString",
        },
        remote=Patterns(
            f"{_REQUEST}.{{Query,QueryString,Form,Headers,Cookies,RouteValues,Body,Path,Params}}"
            " IFormFile().{FileName,OpenReadStream()} TcpClient().GetStream()"
            " ZipArchiveEntry().FullName"
        ),
        remote_marks=Patterns("From{Query,Route,Body,Form,Header}"),
        keyboard=Patterns("Console.ReadLine()"),
        operator=Patterns("Environment.GetCommandLineArgs()"),
        environment=Patterns("Environment.GetEnvironmentVariable()"),
        weak_random=Patterns("{Random(),Random.Shared}.Next*()"),
    ),
    routing=Routing(
        decorators=Patterns(ROUTES),
        registrars=Patterns(REGISTRARS),
        injected=Patterns("From{,Keyed}Services"),
        decorators_are_marks=True,
        open_marks=frozenset({"AllowAnonymous"}),
    ),
    sinks=SINKS,
    acts={
        "makes folder": Patterns("Directory.CreateDirectory"),
        "lists": Patterns("Directory.{Get,Enumerate}Files"),
        "reads": Patterns("File.{Read*,Open{Read,Text}} StreamReader {,*.}PhysicalFile"),
    },
    properties={"sql": Patterns("*.CommandText"), "shell": Patterns("*StartInfo{,()}.Arguments")},
    conversions=Patterns(
        "{int,long,double,float,decimal,bool,Int32,Int64,Guid,DateTime,Enum}.{Parse,TryParse}"
        " Convert.To{Int*,Double,Decimal,Boolean,DateTime} Math.* Guid.* BCrypt.*"
        " *.{Count,IndexOf,GetHashCode,ComputeHash,HashData}"
    ),
    sanitisers={
        "html": Patterns(
            "{WebUtility,HttpUtility,Server}.{Html,Url}Encode HtmlEncoder*.Encode"
            " HtmlSanitizer().Sanitize Uri.EscapeDataString"
        ),
        "path": Patterns("Path.Get{FileName,FileNameWithoutExtension,Extension}"),
        "request": Patterns("Uri.EscapeDataString {WebUtility,HttpUtility}.UrlEncode"),
        "redirect": Patterns("Uri.EscapeDataString {WebUtility,HttpUtility}.UrlEncode"),
        "regex": Patterns("Regex.Escape"),
    },
    decoders=Patterns(
        "{WebUtility,HttpUtility}.{Html,Url}Decode Uri.UnescapeDataString Convert.FromBase64String"
        " JsonSerializer.Deserialize JsonConvert.DeserializeObject"
    ),
    stringifiers=Patterns("*.ToString Convert.ToString JsonSerializer.Serialize"),
    joiners=Patterns("Path.{Combine,Join}"),
    carriers=Patterns(
        "{string,String}{,.Format,.Join,.Concat} StringBuilder Uri {Stream,String}Reader"
        " MemoryStream List Encoding.*.Get{Bytes,String} Convert.ToBase64String Path.GetFullPath"
    ),
    stores=Patterns(f"{COMMAND}.* {DAPPER} {TABLE}Async File.*"),
    common_methods=frozenset(
        """Trim TrimStart TrimEnd ToLower ToUpper ToLowerInvariant ToUpperInvariant Substring Split
        Where First FirstOrDefault Last ToList ToArray ForEach ReadToEnd ReadToEndAsync ReadLine
        ConfigureAwait""".split()
    ),
    appenders=frozenset({"Append", "AppendLine", "AppendFormat"}),
    adders=frozenset({"Add", "AddRange"}),
    getters=frozenset({"GetValueOrDefault"}),
    mappers=frozenset({"Select", "SelectMany"}),
    checks=Checks(
        validators={
            None: Patterns(
                "{int,long,double,decimal,Guid,IPAddress,DateTime}.TryParse"
                " {char,Char}.Is{,Ascii}{Digit,Letter,LetterOrDigit}"
            ),
            "redirect": Patterns("{,*.}Url.IsLocalUrl"),
        },
        path_words={"GetFileName": "last part"},
        searches=Patterns("*.IsMatch"),
        subject_first=Patterns("Regex.IsMatch"),
        regex_makers=Patterns("Regex"),
        substitutions=Patterns("*.Replace"),
        url_parsers=Patterns("Uri"),
        resolvers=Patterns("Path.GetFullPath"),
        harmless_types=frozenset(
            f"{NUMBERS} bool Guid DateTime DateOnly DateTimeOffset TimeSpan".split()
        ),
        same_text=frozenset("ToLower ToUpper Trim ToString".split()),
        asks_of_all=frozenset({"All"}),
    ),
    protections=PROTECTIONS,
)
