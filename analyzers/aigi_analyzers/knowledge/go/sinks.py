"""The calls where a value can do harm."""

from aigi_analyzers.knowledge.go.calls import (
    CLIENTS,
    CONTEXTS,
    CRYPTO,
    DATABASES,
    EXEC,
    FILES,
    HTTP,
    JSON,
    LOGS,
)
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import EVERY_ARGUMENT, Sink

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
    Sink("path", Patterns(f"{HTTP}.ServeFile"), 2),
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
