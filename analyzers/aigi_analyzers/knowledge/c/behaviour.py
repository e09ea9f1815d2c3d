"""What library calls do, and how they fail."""

from aigi_analyzers.knowledge.c.names import LOGGERS, PRINTS
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.behaviour import Behaviour
from aigi_analyzers.knowledge.tables.errors import Errors
from aigi_analyzers.knowledge.tables.values import Values

BEHAVIOUR = Behaviour(
    values=Values(
        pure=Patterns(
            "abs fabs sqrt pow floor ceil round min max toupper tolower strlen strcmp atoi"
            " to_string {vector,string,map,set}().{empty,substr}"
        ),
        needs_items=Patterns("{max,min}_element"),
        is_strict=True,
        characters_are_numbers=True,
    ),
    exits=Patterns("exit _exit _Exit quick_exit {,sig}longjmp pthread_exit ExitProcess"),
    # A class or a header may have its own function of such a name.
    likely_exits=Patterns("abort terminate err errx {,__builtin_}unreachable rethrow_exception"),
    asserts_are_optional=True,
    never_returns=frozenset({"noreturn"}),
    logs=Patterns(f"{PRINTS} {LOGGERS}"),
    length=Patterns("*.size()"),
    may_be_null=Patterns("strchr strrchr strstr strpbrk memchr getenv bsearch fopen popen opendir"),
    shrinks=frozenset({"erase", "erase_after", "pop", "pop_back", "pop_front", "clear"}),
    grows=frozenset({"push_back", "emplace_back", "push_front"}),
    broad_errors=Patterns("exception"),
    abstract=Patterns("virtual special macro"),
    results_are_enforced=True,
)

ERRORS = Errors(
    fallible=Patterns(
        """set{,e,re,res}{u,g}id chroot chdir realloc RAND_bytes SSL_{connect,accept}
        EVP_{Decrypt,Verify,DigestVerify}Final{,_ex} sqlite3_open{,_v2} mysql_real_connect"""
    ),
)
