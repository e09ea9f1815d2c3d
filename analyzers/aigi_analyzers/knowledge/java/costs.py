"""What library calls cost in time and resources."""

from aigi_analyzers.knowledge.java.calls import (
    CONNECTION,
    ENTITIES,
    FILE_STREAMS,
    JDBC_TEMPLATE,
    PREPARED,
    REPOSITORY,
    REST_CALLS,
    ROUTES,
    STATEMENT,
)
from aigi_analyzers.knowledge.java.operations import OPERATIONS
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.costs import Costs

COSTS = Costs(
    operations=OPERATIONS,
    containers={
        "list": Patterns("array {Array,Linked}List Vector Stack Arrays.asList *.{split,toList}"),
        "set": Patterns("{Hash,LinkedHash,Tree}Set EnumSet.* *.keySet"),
        "map": Patterns("{Hash,LinkedHash,Tree,ConcurrentHash,Enum}Map Hashtable"),
        "text": Patterns("String{,Builder,Buffer} *.{trim,toLowerCase,toUpperCase,toString}"),
    },
    container_types={
        **dict.fromkeys("array List ArrayList LinkedList Vector".split(), "list"),
        **dict.fromkeys("Set HashSet LinkedHashSet TreeSet EnumSet".split(), "set"),
        **dict.fromkeys("Map HashMap LinkedHashMap TreeMap ConcurrentHashMap".split(), "map"),
        **dict.fromkeys("String StringBuilder CharSequence".split(), "text"),
    },
    scans=frozenset({"contains", "indexOf", "lastIndexOf"}),
    sorts=Patterns("*.sort"),
    iterators=frozenset(
        "forEach map mapToInt mapToObj flatMap filter anyMatch allMatch noneMatch removeIf".split()
    ),
    memoisers=Patterns("Cacheable()"),
    requests=Patterns(f"{REST_CALLS} {{HttpClient(),HttpClient.new*()}}.send URL().openStream"),
    queries=Patterns(
        f"{{{STATEMENT},{PREPARED}}}.{{executeQuery,executeUpdate}}"
        f" {JDBC_TEMPLATE}.{{query,queryFor*,update}} {ENTITIES}.find"
        f" {REPOSITORY}.{{findBy*,findAllBy*,getBy*,existsBy*,countBy*,deleteById}}"
    ),
    handles=Patterns(
        f"{FILE_STREAMS} {{,Server,Datagram}}Socket {{DriverManager,*DataSource(),*ataSource}}"
        f".getConnection {CONNECTION}.{{createStatement,prepareStatement,prepareCall}}"
        " Files.{new{BufferedReader,BufferedWriter,InputStream,OutputStream,DirectoryStream},lines,"
        "walk,list} FileChannel.open URL().openStream *.createEntityManager *.openSession"
    ),
    wrappers=Patterns(
        "Buffered{Reader,Writer} {Input,Output}Stream{Reader,Writer} Print{Writer,Stream} Scanner"
        " {Buffered,Data,Object,Zip,GZIP}{Input,Output}Stream"
    ),
    file_names=Patterns("File() Path() Path.of() Paths.get()"),
    text_is_copied=True,
    handle_parts=frozenset({"filter", "map", "flatMap", "skip", "onClose"}),
    releases=frozenset({"close"}),
    borrowers=Patterns("Properties().{load,store} ObjectMapper().readTree IOUtils.{copy,toString}"),
    joiners=Patterns("Arrays.copyOf ArrayUtils.add{,All}"),
    sleeps=Patterns("Thread.sleep TimeUnit.*.sleep"),
    file_lines=Patterns("Files.readAllLines"),
    file_reads=Patterns("Files.{readAllLines,readAllBytes,readString} File{Reader,InputStream}"),
    file_writes=Patterns("Files.{write,writeString} File{Writer,OutputStream}"),
    routes=Patterns(ROUTES),
    whole_tables=Patterns(f"{REPOSITORY}.findAll"),
    by_position={"remove": 1, "add": 2},
)
