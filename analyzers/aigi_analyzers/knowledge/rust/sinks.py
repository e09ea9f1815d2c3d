"""The calls where a value can do harm."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.rust.calls import (
    COMMAND,
    CONNECTION,
    FILE,
    FILES,
    LOGS,
    REQUESTS,
    SQLX,
)
from aigi_analyzers.knowledge.tables.security import EVERY_ARGUMENT, Sink

_RUNS = "{execute,execute_batch,batch_execute,simple_query,prepare,prepare_cached,query,query_*}"
_HASHES = "{,*.}{Md5,Sha1,Sha256,Sha512}"

SINKS = (
    Sink(
        "sql",
        Patterns(f"{SQLX} {{,*.}}{{sql_query,QueryBuilder}} {CONNECTION}.{{execute*,prepare*}}"),
    ),
    Sink("sql", Patterns(f"*.{_RUNS} *.fetch_{{all,one,optional}}"), is_vague=True),
    Sink("sql", Patterns("{,*.}Statement.from_string"), 1),
    Sink("filter", Patterns("*{ldap,Ldap}*.search"), 2),
    Sink("program", Patterns(COMMAND)),
    Sink("code", Patterns("{,*.}{Engine,Lua}().{eval,eval_expression,run,load}")),
    Sink("template", Patterns("*.{render_str,render_template} {,*.}Tera.one_off")),
    Sink("html", Patterns("{,*.}{Html,RawHtml,PreEscaped} warp.reply.html")),
    Sink("html", Patterns("*.set_inner_html")),
    Sink("html", Patterns("*{HttpResponse.*,Response.builder}()*.body"), is_vague=True),
    Sink(
        "path",
        Patterns(
            f"{FILES}.{{read,read_to_string,write,remove_file,remove_dir,remove_dir_all,read_dir,"
            f"create_dir,create_dir_all,copy,rename}} {FILE}.{{open,create}}"
            " {,*.}NamedFile.open{,_async} {,*.}OpenOptions()*.open {,*.}ServeFile"
        ),
    ),
    Sink("path", Patterns(f"{FILES}.{{copy,rename}}"), 1),
    Sink("request", Patterns(f"{REQUESTS} {{,*.}}TcpStream.connect")),
    Sink("redirect", Patterns("{,*.}Redirect.{to,temporary,permanent,found}")),
    Sink("regex", Patterns("{,fancy_regex.}RegexBuilder fancy_regex.Regex")),
    Sink("lookup", Patterns("libloading.Library")),
    Sink("log", Patterns(LOGS), EVERY_ARGUMENT),
    Sink("response", Patterns("{,axum.,*.web.}Json *HttpResponse.*()*.{json,body}")),
    Sink("digest", Patterns(f"md5.compute {_HASHES}{{.digest,().update}} sha256.digest")),
)
