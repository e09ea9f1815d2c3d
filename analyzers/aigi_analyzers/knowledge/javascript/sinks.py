"""The calls where a value can do harm."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import EVERY_ARGUMENT, Sink

_DATABASE = "*{conn,Conn,db,DB,database,ool,sql,Sql,equelize,knex,pg.}*"
_RESPONSE = "{res,<res>,<response>,reply,<reply>}{,.*()}"
_FILES = "fs{,.promises,/promises,-extra}"
_SPAWNS = "child_process.{spawn,execFile}{,Sync}"
_QUERIES = "{findOne,findOneAnd*,updateOne,updateMany,deleteOne,deleteMany,countDocuments}"

SINKS = (
    Sink(
        "sql",
        Patterns(
            f"{_DATABASE}.{{query,execute,raw,prepare,unsafe}} *.$queryRawUnsafe"
            " *.{$executeRawUnsafe,whereRaw,orderByRaw,havingRaw} *equelize*.literal"
        ),
        keywords="sql text",
    ),
    Sink(
        "sql",
        Patterns("query *.{query,execute,raw,run,all,get,each,exec,prepare}"),
        keywords="sql text",
        is_vague=True,
    ),
    Sink("nosql", Patterns(f"*.{_QUERIES} *.find")),
    Sink("filter", Patterns("xpath.select{,1} document.evaluate")),
    Sink("shell", Patterns("child_process.exec{,Sync} shelljs.exec execa.execaCommand{,Sync}")),
    Sink("shell", Patterns(_SPAWNS), EVERY_ARGUMENT, option="shell"),
    Sink("program", Patterns(_SPAWNS)),
    Sink("code", Patterns("eval vm.{runIn{This,New,}Context,Script}")),
    Sink("code", Patterns("Function"), EVERY_ARGUMENT),
    Sink(
        "template",
        Patterns("{ejs,pug,handlebars,Handlebars}.{render,compile} nunjucks.renderString"),
    ),
    Sink("xml", Patterns("libxmljs{,2}.parseXml{,String}"), option="noent"),
    Sink("pickle", Patterns("{node-serialize,serialize-to-js}.{unserialize,deserialize}")),
    Sink(
        "html", Patterns("document.write{,ln} {$,jQuery,jquery}().html *.createContextualFragment")
    ),
    Sink("html", Patterns("*.insertAdjacentHTML"), 1),
    Sink("html", Patterns("{,*.}{Next,}Response"), needs="text/html"),
    Sink("html", Patterns(f"{_RESPONSE}.{{send,write,end}} {{$,jQuery}}().append"), is_vague=True),
    Sink(
        "path",
        Patterns(
            f"{_FILES}.{{readFile,writeFile,appendFile,unlink,rm,rmdir,readdir,mkdir,open,rename,"
            f"copyFile,createReadStream,createWriteStream}}{{,Sync}}"
            f" {_RESPONSE}.{{sendFile,download}}"
        ),
        unless=Patterns("root"),
    ),
    Sink("path", Patterns(f"{_FILES}.{{rename,copyFile}}{{,Sync}}"), 1),
    Sink(
        "request",
        Patterns(
            "fetch node-fetch undici.{fetch,request} got{,.get,.post} axios http{,s}.{get,request}"
            " {axios,superagent,needle}.{get,post,put,patch,delete,head,request} <page>.goto"
        ),
        keywords="url host hostname baseURL",
    ),
    Sink(
        "redirect",
        Patterns(
            f"{_RESPONSE}.{{redirect,location}} <ctx>.redirect location.{{assign,replace}}"
            " {,*.}{Next,}Response.redirect next/navigation.redirect *useRouter().{push,replace}"
        ),
        EVERY_ARGUMENT,
    ),
    Sink("regex", Patterns("RegExp")),
    Sink("lookup", Patterns("require import")),
    Sink("fields", Patterns("{,*.,<,*/}{User,Account,Profile,Member,Customer}{,>}{,.create}")),
    Sink("fields", Patterns("*.{findByIdAndUpdate,findOneAndUpdate} {lodash,_}.merge"), 1),
    Sink(
        "log",
        Patterns("console.* *{log,Log,LOG,pino,winston}*.{debug,info,warn,error}"),
        EVERY_ARGUMENT,
    ),
    Sink("response", Patterns(f"{_RESPONSE}.{{send,json,end}} {{,*.}}{{Next,}}Response.json")),
    Sink(
        "digest",
        Patterns(
            "crypto.createHash().update md5 sha1 {crypto-js,CryptoJS}.{MD5,SHA1,SHA256,SHA512}"
        ),
    ),
)
