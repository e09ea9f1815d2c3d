"""What library calls do to collections and numbers."""

from aigi_analyzers.knowledge.rust.calls import NUMBERS
from aigi_analyzers.knowledge.tables.operations import DataType, Operation, Operations, named

_CONTAINERS: dict[DataType, str] = {
    "list": "Vec",
    "text": "String",
    "queue": "VecDeque LinkedList",
    "set": "HashSet BTreeSet",
    "map": "HashMap BTreeMap",
    "heap": "BinaryHeap",
}

_ADAPTERS = "map filter filter_map flat_map take_while skip_while scan"
_SPLITS = "split split_whitespace lines matches"


def _makers(kind: DataType, types: str) -> dict[str, Operation]:
    paths = [home + each for each in types.split() for home in ("", "std.collections.")]
    made = " ".join(f"{path} {path}.from {path}.from_iter {path}.default" for path in paths)
    reserved = " ".join(f"{path}.with_capacity" for path in paths)
    return named("copy", made, kind) | named("view", reserved, kind)


OPERATIONS = Operations(
    functions={
        **{n: o for kind, types in _CONTAINERS.items() for n, o in _makers(kind, types).items()},
        **named("read", "io.stdin std.io.stdin", "text"),
        **named("range", "range"),
        **named("allocate", "array", "list"),
        **named("least", "std.cmp.min cmp.min"),
        **named("most", "std.cmp.max cmp.max"),
        **named("view", "String.from_utf8 String.from_utf8_lossy std.str.from_utf8", "text"),
        **named("view", "Reverse std.cmp.Reverse std.mem.take mem.take"),
    },
    methods={
        **named("length", "len"),
        **named("number", "abs unsigned_abs abs_diff floor ceil round trunc parse"),
        **named("small", "is_empty cmp to_digit count_ones to_ascii_lowercase to_ascii_uppercase"),
        **named("root", "sqrt isqrt"),
        **named("logarithm", "ln log2 log10 ilog2 ilog10"),
        **named("power", "pow powi powf"),
        **named("digits", "to_string"),
        **named("least", "min min_by min_by_key"),
        **named("most", "max max_by max_by_key"),
        **named("repeat", "repeat"),
        **named("view", "rev skip take chain peekable flatten unwrap_or unwrap_or_default ok"),
        **named("view", "chars bytes trim trim_start trim_end"),
        **named("view", "keys values values_mut into_keys into_values drain", "list"),
        **named("pairs", "enumerate zip char_indices windows chunks", "list"),
        **named("copy", "clone to_owned to_vec collect union intersection difference"),
        **named("copy", _ADAPTERS, "list"),
        **named("copy", _SPLITS, "list"),
        **named("copy", "to_lowercase to_uppercase replace join concat", "text"),
        **named("pass", "nth sum product count fold reduce for_each all any retain dedup"),
        **named("fill", "fill reverse rotate_left rotate_right copy_from_slice"),
        **named("search", "position rposition find rfind"),
        **named("sort", "sort sort_by sort_by_key sort_by_cached_key", "list"),
        **named("sort", "sort_unstable sort_unstable_by sort_unstable_by_key", "list"),
        **named("bisect", "binary_search binary_search_by binary_search_by_key partition_point"),
        **named("lookup", "get get_mut first last last_mut front back peek"),
        **named("has", "contains contains_key"),
        **named("put", "entry insert/2"),
        **named("add", "push push_back push_front push_str"),
        **named("extend", "extend extend_from_slice append"),
        **named("add", "insert/1"),
        **named("take", "pop pop_front pop_back pop_first pop_last swap_remove next recv read"),
        **named("remove", "remove"),
    },
    lazy=frozenset(f"{_ADAPTERS} {_SPLITS}".split()),
    ordered=frozenset({"BTreeMap", "BTreeSet"}),
    entries=frozenset({"main"}),
    slices_are_views=True,
    folds=frozenset({"fold", "reduce", "scan"}),
    annotations={
        **{each: kind for kind, types in _CONTAINERS.items() for each in types.split()},
        **dict.fromkeys(NUMBERS.split(), "number"),
        "array": "list",
        "str": "text",
    },
)
