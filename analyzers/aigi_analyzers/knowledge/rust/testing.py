"""Test idioms, and what a unit test cannot do for real."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.rust.semantics import SEMANTICS
from aigi_analyzers.knowledge.tables.testing import Testing, chance, clock, disk, environment

TESTING = Testing(
    marks=Patterns("{,*.}test{,()} {,rstest.}rstest {,test_case.}test_case()"),
    entry_points=Patterns("main"),
    fixtures=Patterns("cfg.test fixture bench"),
    skips=Patterns("ignore{,()}"),
    assertions=Patterns("{,*.}{assert,prop_assert}_*! {,*.}prop_assert!"),
    failures=Patterns("panic! unreachable!"),
    idioms={
        "expect error": Patterns("should_panic"),
        "row": Patterns("case {,test_case.}test_case"),
    },
    effects={
        "the network": Patterns(
            "reqwest{,.blocking}.{get,Client} ureq.{get,post} {,*.}TcpStream.connect"
        ),
        "a database": Patterns(
            "{,*.}{Pg,MySql,Sqlite}{Pool,Connection}.{connect,establish}"
            " {,rusqlite.}Connection.open"
        ),
        "another process": Patterns("{,process.,std.process.,tokio.process.}Command"),
        "the keyboard": Patterns("{,io.,std.io.}stdin"),
    },
    inputs=(
        clock("{,*.}{SystemTime,Instant,Utc,Local}.now"),
        chance("rand.random {,rand.}{thread_rng,rng}().{gen,random}*"),
        environment("{,std.}env.{var,var_os,args}"),
        disk("{,*.}File.{open,create} {,std.,tokio.}fs.{read,read_to_string,write,read_dir}"),
    ),
    semantics=SEMANTICS,
)
