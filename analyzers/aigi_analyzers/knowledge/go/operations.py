"""What library calls do to collections and numbers."""

from aigi_analyzers.knowledge.tables.operations import (
    Action,
    DataType,
    Operation,
    Operations,
    named,
)
from aigi_analyzers.languages.go.lowering import NUMBERS


def _of(
    package: str, action: Action, names: str, gives: DataType | None = None
) -> dict[str, Operation]:
    """Under the package's path, and under its last word for an excerpt with no imports."""
    paths = dict.fromkeys((package, package.rpartition("/")[2]))
    return named(action, " ".join(f"{p}.{name}" for p in paths for name in names.split()), gives)


def _of_text(action: Action, names: str, gives: DataType | None = None) -> dict[str, Operation]:
    return _of("strings", action, names, gives) | _of("bytes", action, names, gives)


OPERATIONS = Operations(
    functions={
        **_of("fmt", "read", "Scan Scanf Scanln Fscan Fscanf Fscanln", "text"),
        **named("length", "len cap utf8.RuneCountInString unicode/utf8.RuneCountInString"),
        **named("number", "int int32 int64 uint uint32 uint64"),
        **_of("math", "number", "Abs Floor Ceil Round Trunc"),
        **_of("strconv", "number", "Atoi ParseInt ParseUint ParseFloat"),
        **named("small", "type.character"),
        **_of("unicode", "small", "ToLower ToUpper IsLetter IsDigit IsSpace IsUpper IsLower"),
        **_of("math/bits", "small", "OnesCount OnesCount32 OnesCount64"),
        **_of("math", "root", "Sqrt"),
        **_of("math", "logarithm", "Log Log2 Log10"),
        **_of("math/bits", "logarithm", "Len Len32 Len64"),
        **_of("math", "power", "Pow"),
        **_of("strconv", "digits", "Itoa FormatInt FormatUint"),
        **named("digits", "fmt.Sprint type.digits"),
        **named("least", "min math.Min slices.Min"),
        **named("most", "max math.Max slices.Max"),
        **named("range", "range"),
        **named("view", "range.values range.keys maps.Keys maps.Values slices.Values", "stream"),
        **named("view", "append"),
        **_of_text("view", "TrimSpace Trim TrimLeft TrimRight TrimPrefix TrimSuffix", "text"),
        **named("pairs", "enumerate range.entries slices.All slices.Backward", "stream"),
        **named("copy", "string", "text"),
        **named("copy", "bytes slices.Clone slices.Concat slices.Collect", "list"),
        **named("copy", "maps.Clone", "map"),
        **named("copy", "container/list.New list.New", "queue"),
        **named("copy", "strings.Builder bytes.Buffer", "list"),
        **_of_text("copy", "Split SplitN Fields FieldsFunc", "list"),
        **_of_text("copy", "ToLower ToUpper Replace ReplaceAll Join", "text"),
        **_of("encoding/json", "copy", "Marshal MarshalIndent", "text"),
        **named("repeat", "strings.Repeat bytes.Repeat"),
        **named("pass", "copy clear reflect.DeepEqual slices.Equal maps.Equal bytes.Equal"),
        **named("pass", "container/heap.Init heap.Init slices.Compact slices.DeleteFunc"),
        **named("fill", "slices.Reverse"),
        **_of_text("search", "Contains ContainsRune ContainsAny Count"),
        **_of_text("search", "Index IndexByte IndexRune LastIndex"),
        **_of("slices", "search", "Contains ContainsFunc Index IndexFunc"),
        **_of("sort", "sort", "Ints Strings Float64s Slice SliceStable Sort Stable", "list"),
        **_of("slices", "sort", "Sort SortFunc SortStableFunc Sorted", "list"),
        **_of("sort", "bisect", "Search SearchInts SearchStrings SearchFloat64s"),
        **_of("slices", "bisect", "BinarySearch BinarySearchFunc"),
        **_of("slices", "insert", "Insert"),
        **_of("slices", "shift", "Delete"),
        **_of("container/heap", "push", "Push"),
        **_of("container/heap", "pull", "Pop Remove"),
    },
    methods={
        **named("length", "Len Size"),
        **named("view", "String Bytes", "text"),
        **named("lookup", "Front Back Peek"),
        **named("add", "append PushBack PushFront WriteByte WriteRune WriteString"),
        **named("add", "Push Enqueue Fprint Fprintf Fprintln"),
        **named("take", "Pop Remove Dequeue"),
        **named("take", "Next Scan Read ReadString ReadLine ReadByte ReadRune"),
        "append all": Operation("extend"),
        "cut out": Operation("shift"),
        "drop first": Operation("take"),
        "drop last": Operation("take"),
    },
    entries=frozenset({"main"}),
    slices_are_views=True,
    annotations={
        **dict.fromkeys(NUMBERS, "number"),
        "array": "list",
        "map": "map",
        "string": "text",
        "List": "queue",
    },
)
