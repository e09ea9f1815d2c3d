"""What library calls do to collections and numbers."""

from aigi_analyzers.knowledge.tables.operations import Operations, named

_HEAPS = "PriorityQueue MinPriorityQueue MaxPriorityQueue Heap MinHeap MaxHeap"
_ARRAYS = "Array Int8Array Uint8Array Int16Array Uint16Array Int32Array Uint32Array Float64Array"

OPERATIONS = Operations(
    reflections=frozenset({"Object"}),
    functions={
        **named("read", "readline prompt", "text"),
        **named("number", "Number BigInt parseInt parseFloat Math.abs"),
        **named("number", "Math.floor Math.ceil Math.round Math.trunc"),
        **named("small", "Boolean String.fromCharCode"),
        **named("root", "Math.sqrt"),
        **named("logarithm", "Math.log Math.log2 Math.log10"),
        **named("power", "Math.pow"),
        **named("digits", "String"),
        **named("least", "Math.min"),
        **named("most", "Math.max"),
        **named("allocate", _ARRAYS, "list"),
        **named("copy", "Array.from Object.keys Object.values Object.entries", "list"),
        **named("copy", "Set WeakSet", "set"),
        **named("copy", "Map WeakMap Object.fromEntries", "map"),
        **named("copy", "Queue Deque", "queue"),
        **named("copy", _HEAPS, "heap"),
        **named("copy", "structuredClone"),
        **named("copy", "JSON.stringify JSON.parse", "text"),
    },
    methods={
        **named("length", "size"),
        **named("small", "charCodeAt codePointAt charAt"),
        **named("digits", "toString"),
        **named("repeat", "repeat"),
        **named("view", "keys values", "stream"),
        **named("view", "trim trimStart trimEnd padStart padEnd", "text"),
        **named("pairs", "entries", "stream"),
        **named("copy", "split map filter flat flatMap concat toReversed toArray", "list"),
        **named("copy", "toLowerCase toUpperCase replace replaceAll join", "text"),
        **named("slice", "slice substring substr"),
        **named("pass", "forEach reduce reduceRight some every"),
        **named("fill", "fill reverse"),
        **named("search", "includes indexOf lastIndexOf find findIndex findLast findLastIndex"),
        **named("sort", "sort toSorted", "list"),
        **named("lookup", "get at front peek"),
        **named("has", "has hasOwnProperty"),
        **named("put", "set"),
        **named("add", "push add enqueue pushBack pushFront"),
        **named("insert", "unshift splice"),
        **named("take", "pop dequeue delete popBack popFront next read exec"),
        **named("shift", "shift"),
    },
    folds=frozenset({"reduce", "reduceRight"}),
    lengths=frozenset({"length", "size"}),
    annotations={
        **dict.fromkeys(("array", "readonlyarray"), "list"),
        **dict.fromkeys(("set", "readonlyset"), "set"),
        **dict.fromkeys(("map", "record", "readonlymap"), "map"),
        "number": "number",
        "string": "text",
    },
)
