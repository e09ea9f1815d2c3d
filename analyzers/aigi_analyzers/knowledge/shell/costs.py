"""What commands cost in time and resources."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.shell.programs import DATABASES, DOWNLOADERS
from aigi_analyzers.knowledge.tables.costs import Costs
from aigi_analyzers.knowledge.tables.operations import Operations, named

COSTS = Costs(
    operations=Operations(
        functions={
            **named("read", "read mapfile", "text"),
            **named("range", "seq"),
            **named("view", "echo> <() getopts"),
            **named("small", "date basename dirname pwd whoami hostname uname mktemp nproc test"),
            **named("small", "RANDOM"),
        },
        filters={
            **named("sort", "sort", "list"),
            **named("pass", "grep egrep fgrep awk sed cut tr uniq jq wc tail tee paste xargs"),
            **named("pass", "md5sum sha1sum sha256sum base64 gzip"),
            **named("copy", "tac shuf"),
            **named("view", "cat"),
        },
        methods={
            **named("view", "keys", "stream"),
            **named("view", "trim recase required optional quote replace replaceAll"),
            **named("add", "push"),
            **named("take", "pop"),
        },
        lengths=frozenset({"length"}),
        annotations={"array": "list", "map": "map", "integer": "number"},
    ),
    container_types={"array": "list", "map": "map"},
    requests=Patterns(DOWNLOADERS),
    queries=Patterns(DATABASES),
    sleeps=Patterns("sleep"),
)
