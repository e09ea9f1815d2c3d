"""What library calls do to collections and numbers."""

from aigi_analyzers.knowledge.java.calls import NUMBERS
from aigi_analyzers.knowledge.tables.operations import Operations, members, named

_LISTS = "ArrayList Vector Stack CopyOnWriteArrayList"
_QUEUES = "LinkedList ArrayDeque ConcurrentLinkedQueue LinkedBlockingQueue"
_SETS = "HashSet LinkedHashSet TreeSet"
_MAPS = "HashMap LinkedHashMap TreeMap Hashtable ConcurrentHashMap EnumMap IdentityHashMap"
_TEXTS = "String StringBuilder StringBuffer"
_STREAMS = """InputStream() DataInputStream() BufferedInputStream() FileInputStream() Reader()
    BufferedReader() InputStreamReader() PushbackInputStream()"""
_BOXES = "Integer Long Double Float Short Byte"

OPERATIONS = Operations(
    bit_writers=frozenset({"toBinaryString"}),
    functions={
        **named(
            "read", members("Scanner()", "nextInt nextLong nextDouble nextBigInteger"), "number"
        ),
        **named(
            "read", members("Scanner()", "nextFloat nextShort nextByte nextBigDecimal"), "number"
        ),
        **named("read", "StreamTokenizer().nextToken", "number"),
        **named("read", "Scanner().next Scanner().nextLine Console().readLine", "text"),
        **named("read", "StringTokenizer().nextToken StringTokenizer().nextElement", "text"),
        **named("scan", f"System.in.read {members(_STREAMS, 'read')}"),
        **named("view", "StringTokenizer", "text"),
        **named("number", members(f"{_BOXES} BigInteger BigDecimal", "valueOf")),
        **named("number", "Integer.parseInt Long.parseLong Double.parseDouble Float.parseFloat"),
        **named("number", members("Math", "abs floor ceil round rint toIntExact floorDiv")),
        **named("number", f"BigInteger BigDecimal {_BOXES}"),
        **named("small", members("Character", "getNumericValue toLowerCase toUpperCase valueOf")),
        **named("small", members("Character", "isDigit isLetter isLetterOrDigit toString")),
        **named("small", members("Integer Long", "compare bitCount signum numberOfLeadingZeros")),
        **named("small", members("Comparator", "naturalOrder reverseOrder comparing comparingInt")),
        **named("small", "Collections.reverseOrder Collections.swap"),
        **named("root", "Math.sqrt Math.cbrt"),
        **named("logarithm", "Math.log Math.log10"),
        **named("power", "Math.pow"),
        **named("digits", f"String.valueOf {members(_BOXES, 'toString')}"),
        **named("digits", members("Integer Long", "toBinaryString toHexString")),
        **named("least", members("Math Integer Long Double Collections", "min")),
        **named("most", members("Math Integer Long Double Collections", "max")),
        **named("range", members("IntStream LongStream", "range rangeClosed")),
        **named("allocate", "array Collections.nCopies", "list"),
        **named("view", "Arrays.stream Stream.of IntStream.of", "stream"),
        **named("view", "Arrays.asList Collections.unmodifiableList", "list"),
        **named("copy", f"{_LISTS} List.copyOf Arrays.copyOf", "list"),
        **named("copy", _QUEUES, "queue"),
        **named("copy", f"{_SETS} Set.copyOf", "set"),
        **named("copy", f"{_MAPS} Map.copyOf", "map"),
        **named("copy", "PriorityQueue PriorityBlockingQueue", "heap"),
        **named("copy", f"{_TEXTS} Arrays.toString Arrays.deepToString", "text"),
        **named("slice", "Arrays.copyOfRange"),
        **named("join", "String.join", "text"),
        **named("pass", "Arrays.equals Arrays.hashCode Arrays.setAll System.arraycopy"),
        **named("pass", "Collections.reverse Collections.shuffle Collections.frequency"),
        **named("fill", "Arrays.fill Collections.fill"),
        **named("sort", "Arrays.sort Arrays.parallelSort Collections.sort", "list"),
        **named("bisect", "Arrays.binarySearch Collections.binarySearch"),
        **named("extend", "Collections.addAll"),
    },
    methods={
        **named("read", "readLine nextToken", "text"),
        **named("length", "size length countTokens"),
        **named("number", "intValue longValue doubleValue getAsInt"),
        **named("small", "charAt codePointAt isEmpty compareTo"),
        **named("logarithm", "bitLength"),
        **named("euclid", "gcd"),
        **named("power", "modPow"),
        **named("digits", "toString"),
        **named("repeat", "repeat"),
        **named("view", "keySet values stream parallelStream iterator chars boxed", "stream"),
        **named("view", "trim strip", "text"),
        **named("pairs", "entrySet", "stream"),
        **named("copy", "clone distinct map filter flatMap mapToInt mapToLong mapToObj collect"),
        **named("copy", "split toArray toList", "list"),
        **named("copy", "toCharArray toLowerCase toUpperCase replaceAll getBytes", "text"),
        **named("slice", "substring subList"),
        **named("pass", "forEach reduce sum average anyMatch allMatch noneMatch removeIf"),
        **named("pass", "containsValue containsAll removeAll retainAll"),
        **named("fill", "reverse"),
        **named("search", "indexOf lastIndexOf"),
        **named("sort", "sort sorted", "list"),
        **named("lookup", "get getOrDefault peek peekFirst peekLast getFirst getLast element"),
        **named("bisect", "floor ceiling higher lower floorKey ceilingKey higherKey lowerKey"),
        **named("bisect", "floorEntry ceilingEntry higherEntry lowerEntry"),
        **named("has", "contains containsKey"),
        **named("put", "put set putIfAbsent computeIfAbsent compute merge setCharAt"),
        **named("add", "add push offer append addFirst addLast offerFirst offerLast"),
        **named("extend", "addAll putAll"),
        **named("insert", "insert add/2"),
        **named("take", "pop poll pollFirst pollLast removeFirst removeLast"),
        **named("take", "pollFirstEntry pollLastEntry next read remove/0 setLength"),
        **named("remove", "remove deleteCharAt"),
    },
    ordered=frozenset("TreeMap TreeSet SortedMap SortedSet NavigableMap NavigableSet".split()),
    entries=frozenset({"main", "run"}),
    lazy=frozenset("map filter flatMap mapToInt mapToLong mapToObj".split()),
    folds=frozenset({"reduce"}),
    lengths=frozenset({"length"}),
    annotations={
        **dict.fromkeys(f"array List Collection Iterable {_LISTS}".split(), "list"),
        **dict.fromkeys(f"Queue Deque {_QUEUES}".split(), "queue"),
        **dict.fromkeys(f"Set SortedSet NavigableSet {_SETS}".split(), "set"),
        **dict.fromkeys(f"Map SortedMap NavigableMap {_MAPS}".split(), "map"),
        **dict.fromkeys(f"CharSequence {_TEXTS}".split(), "text"),
        **dict.fromkeys(NUMBERS.split(), "number"),
        "PriorityQueue": "heap",
    },
)
