"""The calls where a value can do harm."""

from aigi_analyzers.knowledge.csharp.calls import (
    ADAPTERS,
    COMMANDS,
    DAPPER,
    FILE_OPENS,
    FILE_READS,
    FILE_WRITES,
    LOGS,
    REQUESTS,
)
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import EVERY_ARGUMENT, Sink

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
    Sink("shell", Patterns("Process.Start ProcessStartInfo"), 1, keywords="Arguments"),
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
