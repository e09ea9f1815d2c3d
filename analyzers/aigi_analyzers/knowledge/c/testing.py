"""Test idioms, and what a unit test cannot do for real."""

from aigi_analyzers.knowledge.c.semantics import SEMANTICS
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.testing import Testing, chance, clock, disk, environment

TESTING = Testing(
    function_names=Patterns(
        "test{,_*} test{A,B,C,D,E,F,G,H,I,L,M,N,O,P,R,S,T,U,V,W}* *_test TEST{,_F,_P}"
        " TEST_CASE{,_METHOD} TYPED_TEST SCENARIO BOOST_AUTO_TEST_CASE START_TEST"
    ),
    entry_points=Patterns("main"),
    registers=Patterns("RUN_TEST{,_CASE} cmocka_unit_test tcase_add_test CU_add_test"),
    fixtures=Patterns("setUp tearDown SetUp TearDown"),
    before=("setUp", "SetUp"),
    after=("tearDown", "TearDown"),
    skips=Patterns("GTEST_SKIP SKIP TEST_IGNORE{,_MESSAGE} DISABLED_*"),
    assertions=Patterns(
        "{EXPECT,ASSERT}_{EQ,NE,LT,LE,GT,GE,TRUE,FALSE,NEAR,STREQ,STRNE,THROW,ANY_THROW,THAT,DEATH}"
        " {EXPECT,ASSERT}_{FLOAT,DOUBLE}_EQ {REQUIRE,CHECK}{,_FALSE,_EQ,_THAT,_THROWS*}"
        " TEST_ASSERT* BOOST_{CHECK,REQUIRE,TEST}* ck_assert* CU_ASSERT*"
        " assert_{true,false,*_equal,*null}"
    ),
    failures=Patterns("FAIL ADD_FAILURE TEST_FAIL{,_MESSAGE}"),
    keyboards=Patterns("stdin cin"),
    effects={
        "the network": Patterns("socket getaddrinfo gethostbyname curl_easy_perform"),
        "a database": Patterns("sqlite3_open{,_v2} mysql_real_connect PQconnectdb"),
        "another process": Patterns("system popen fork exec{l,lp,v,vp,ve} posix_spawn{,p}"),
        "the keyboard": Patterns("{cin,stdin}.{extract,get,getline} getchar gets scanf"),
    },
    inputs=(
        clock("time clock gettimeofday *_clock.now"),
        chance("rand random drand48"),
        environment("getenv"),
        disk("fopen open {i,o,}fstream opendir"),
    ),
    semantics=SEMANTICS,
)
