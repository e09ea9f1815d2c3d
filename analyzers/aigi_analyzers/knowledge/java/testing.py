"""Test idioms, and what a unit test cannot do for real."""

from aigi_analyzers.knowledge.java.semantics import SEMANTICS
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.semantics import pairs
from aigi_analyzers.knowledge.tables.testing import Testing, chance, clock, disk, environment

_MOCKITO = "{,Mockito.,BDDMockito.}"

TESTING = Testing(
    function_names=Patterns("test*"),
    marks=Patterns("{,Parameterized,Repeated}Test()"),
    entry_points=Patterns("main"),
    fixtures=Patterns("{Before,After}{,Each,All,Class,Method}() setUp tearDown"),
    before=("setUp",),
    after=("tearDown",),
    skips=Patterns("{Disabled,Ignore}()"),
    options={"expected": "expect error", "expectedExceptions": "expect error"},
    assertions=Patterns(
        "{,*.}assert{Equals,NotEquals,ArrayEquals,IterableEquals,True,False,Null,NotNull,Same,"
        "NotSame,Throws,ThrowsExactly,InstanceOf,ThatThrownBy} {,*.}assertThat*().*"
        f" {{Assert.,MatcherAssert.}}assertThat {_MOCKITO}verify().* *.andExpect"
    ),
    failures=Patterns("{,Assert.,Assertions.}fail AssertionError"),
    observers=Patterns(f"{_MOCKITO}verify().* ByteArrayOutputStream().*"),
    idioms={
        "before": Patterns("Before{,Each,All,Class,Method}"),
        "after": Patterns("After{,Each,All,Class,Method}"),
        "values": Patterns("ValueSource"),
        "text rows": Patterns("CsvSource"),
        "source": Patterns("MethodSource"),
        "expect error": Patterns(
            "{,*.}{assertThrows*,assertThatThrownBy,catchThrowable} *.isThrownBy"
        ),
        "mock": Patterns(f"{_MOCKITO}mock"),
        "same": Patterns(f"{_MOCKITO}spy"),
        "stub": Patterns(f"{_MOCKITO}{{when,given}}"),
    },
    mock_members=pairs("thenReturn:give willReturn:give thenThrow:fail willThrow:fail"),
    injections=pairs(
        "Mock:mock MockBean:mock MockitoBean:mock InjectMocks:injected Spy:made Autowired:injected"
    ),
    keyboards=Patterns("System.in"),
    effects={
        "the network": Patterns(
            "Socket URL().{openConnection,openStream} HttpClient.{newHttpClient,newBuilder}"
            " RestTemplate OkHttpClient Jsoup.connect Transport.send"
        ),
        "a database": Patterns("DriverManager.getConnection MongoClients.create"),
        "another process": Patterns("Runtime{.getRuntime(),()}.exec ProcessBuilder()*.start"),
        "the keyboard": Patterns("System.in.read System.console"),
    },
    inputs=(
        clock(
            "System.{currentTimeMillis,nanoTime} {Local*,Instant,*DateTime,Year}.now Date",
            only_bare="*.now Date",
        ),
        chance("Math.random {Random(),ThreadLocalRandom.current()}.next*"),
        environment("System.{getenv,getProperty}"),
        disk("File{,Reader,Writer,InputStream,OutputStream} Paths.get Path.of"),
    ),
    semantics=SEMANTICS,
)
