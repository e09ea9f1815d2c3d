"""The calls where a value can do harm."""

from aigi_analyzers.knowledge.java.calls import (
    CONNECTION,
    ENTITIES,
    FILE_STREAMS,
    JDBC_TEMPLATE,
    LOGS,
    RESPONSE,
    REST_CALLS,
    STATEMENT,
)
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import EVERY_ARGUMENT, OWNER, Sink

_WRITER = f"{RESPONSE}.get{{Writer,OutputStream}}()"
_SOCKET = Patterns("{*Socket(),*.accept()}.getOutputStream")
_FILES = (
    "Files.{readAllBytes,readAllLines,readString,lines,write,writeString,delete,deleteIfExists,"
    "move,list,walk,createFile,newInputStream,newOutputStream,newBuffered{Reader,Writer}}"
)

SINKS = (
    Sink(
        "sql",
        Patterns(
            f"{STATEMENT}.{{execute,executeQuery,executeUpdate,executeLargeUpdate,addBatch}}"
            f" {CONNECTION}.{{prepareStatement,prepareCall,nativeSQL}} *.prepareStatement"
            f" {JDBC_TEMPLATE}.{{query,queryFor*,update,execute,batchUpdate}} JdbcClient().sql"
            f" {ENTITIES}.create{{,Native,SQL,Selection,Mutation}}Query"
            " SQLiteDatabase().{rawQuery,execSQL}"
        ),
    ),
    Sink("sql", Patterns("*.{executeQuery,executeUpdate,create{,Native}Query}"), is_vague=True),
    Sink("filter", Patterns("{XPath(),*.newXPath()}.{evaluate,compile}")),
    Sink("filter", Patterns("{,Initial}{Dir,Ldap}Context().search LdapTemplate().search"), 1),
    Sink("program", Patterns("ProcessBuilder{,().command} Runtime{(),.getRuntime()}.exec")),
    Sink(
        "code",
        Patterns(
            "{ScriptEngine(),*.getEngineBy*()}.eval GroovyShell().evaluate MVEL.eval Ognl.getValue"
            " {,Spel}ExpressionParser().parseExpression"
        ),
    ),
    Sink("template", Patterns("Velocity{,Engine()}.evaluate"), 3),
    Sink(
        "pickle",
        Patterns("ObjectInputStream XMLDecoder XStream().fromXML SerializationUtils.deserialize"),
    ),
    Sink(
        "xml",
        Patterns(
            "{DocumentBuilder(),SAXParser(),XMLReader(),*.new{DocumentBuilder,SAXParser}()}.parse"
            " *.getXMLReader().parse"
            " {XMLInputFactory(),XMLInputFactory.new*()}.createXML{Stream,Event}Reader"
            " SAXReader().read SAXBuilder().build"
        ),
    ),
    Sink("html", Patterns(f"{_WRITER}.{{print,println,printf,write,append}}")),
    Sink("html", Patterns("PrintWriter().{print,println,write}"), is_vague=True, unless_on=_SOCKET),
    Sink("path", Patterns(f"{FILE_STREAMS} {_FILES} {{FileSystem,Url}}Resource *.transferTo")),
    Sink("path", Patterns("Files.copy"), unless_on=Patterns("*InputStream")),
    Sink("path", Patterns("Files.{copy,move}"), 1),
    Sink("path", Patterns("File().{delete,createNewFile,listFiles}"), OWNER),
    Sink(
        "request",
        Patterns(f"{REST_CALLS} Jsoup.connect Http{{Get,Post}} HttpRequest.newBuilder{{,*.uri}}"),
    ),
    Sink("request", Patterns("{URL,*.toURL}().open{Connection,Stream}"), OWNER),
    Sink("redirect", Patterns(f"{RESPONSE}.sendRedirect RedirectView")),
    Sink("regex", Patterns("Pattern.{compile,matches} String().{matches,replaceAll}")),
    Sink("lookup", Patterns("Class.forName {,Initial}Context().lookup *.getClass().getMethod")),
    Sink("log", Patterns(LOGS), EVERY_ARGUMENT),
    Sink("response", Patterns(f"ResponseEntity.ok {_WRITER}.{{print,println,write}}")),
    Sink(
        "digest",
        Patterns(
            "{MessageDigest(),MessageDigest.getInstance()}.{digest,update}"
            " DigestUtils.{md5,sha1,sha256,sha512}{,Hex} DigestUtils.md5DigestAsHex"
        ),
    ),
)
