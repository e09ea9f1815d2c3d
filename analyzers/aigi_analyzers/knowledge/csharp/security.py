"""Where outside data enters, and what makes it safe."""

from aigi_analyzers.knowledge.csharp.calls import (
    COMMAND,
    DAPPER,
    NUMBERS,
    REGISTRARS,
    ROUTES,
    TABLE,
)
from aigi_analyzers.knowledge.csharp.protections import PROTECTIONS
from aigi_analyzers.knowledge.csharp.sinks import SINKS
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import Checks, Inputs, Routing, Security

_REQUEST = "{Request,HttpRequest(),this.Request,*Context{,(),.Current}.Request}"

SECURITY = Security(
    inputs=Inputs(
        remote=Patterns(
            f"{_REQUEST}.{{Query,QueryString,Form,Headers,Cookies,RouteValues,Body,Path,Params}}"
            " IFormFile().{FileName,OpenReadStream()} TcpClient().GetStream()"
            " ZipArchiveEntry().FullName"
        ),
        remote_marks=Patterns("From{Query,Route,Body,Form,Header}"),
        keyboard=Patterns("Console.ReadLine() Environment.GetCommandLineArgs()"),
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
