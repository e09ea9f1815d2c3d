"""Where outside data enters a script, where it does harm, and what makes it safe."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.shell.programs import DATABASES, DOWNLOADERS, PRINTERS
from aigi_analyzers.knowledge.tables.security import (
    EVERY_ARGUMENT,
    Checks,
    Inputs,
    Protections,
    Security,
    Setting,
    Sink,
)

_ONLY_BY_NAME = 1 << 30

SECURITY = Security(
    inputs=Inputs(
        remote=Patterns(
            "${QUERY_STRING,PATH_INFO,REQUEST_URI,SSH_ORIGINAL_COMMAND}"
            " $HTTP_{COOKIE,REFERER,USER_AGENT,HOST,X_*}"
        ),
        # A script is meant to use what it fetches as a path or an address, but never to run it.
        keyboard=Patterns(f"nc() {DOWNLOADERS}()"),
        operator=Patterns("${1,2,3,4,5,6,7,8,9,@,OPTARG} {read,mapfile}()"),
        environment=Patterns("$*"),
        weak_random=Patterns("RANDOM()"),
    ),
    sinks=(
        Sink("code", Patterns("eval")),
        Sink("shell", Patterns("*"), _ONLY_BY_NAME, keywords="script"),
        Sink("sql", Patterns(DATABASES), EVERY_ARGUMENT, is_vague=True),
        Sink("path", Patterns("cat rm cp mv source ."), EVERY_ARGUMENT),
        Sink("request", Patterns(DOWNLOADERS), EVERY_ARGUMENT),
        Sink("digest", Patterns("{md5,sha1,sha256,sha512,sha}sum"), EVERY_ARGUMENT),
        Sink("log", Patterns(PRINTERS), EVERY_ARGUMENT),
    ),
    conversions=Patterns(
        "wc date id stat du nproc uname mktemp seq {md5,sha1,sha256,sha512}sum getopt{,s} test"
    ),
    sanitisers={
        "shell": Patterns("*.quote"),
        "code": Patterns("*.quote"),
        "path": Patterns("basename"),
    },
    carriers=Patterns(
        "echo> <() tr cut sed awk grep head tail sort uniq jq xargs tee base64 dirname realpath"
    ),
    common_methods=frozenset("trim recase required optional keys push pop".split()),
    checks=Checks(
        searches=Patterns("=~"),
        substitutions=Patterns("*.replace{,All}"),
        replaces_all=False,
        aborts=Patterns("die fatal abort fail usage error_exit"),
    ),
    protections=Protections(
        tls_off=(
            Setting(names="GIT_SSL_NO_VERIFY $GIT_SSL_NO_VERIFY", values=(1, "true")),
            Setting(
                names="NODE_TLS_REJECT_UNAUTHORIZED $NODE_TLS_REJECT_UNAUTHORIZED", values=(0,)
            ),
            Setting(names="PYTHONHTTPSVERIFY $PYTHONHTTPSVERIFY", values=(0,)),
        ),
    ),
)
