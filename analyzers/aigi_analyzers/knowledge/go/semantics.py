"""What Go's values do."""

from math import inf, pi

from aigi_analyzers.knowledge.tables.semantics import Semantics, alike, pairs

_WHOLE = "int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 byte rune Duration"

SEMANTICS = Semantics(
    entries_default=True,
    zeros={**alike(0, _WHOLE), **alike(0.0, "float32 float64"), "string": "", "bool": False},
    fractions=frozenset({"float32", "float64"}),
    error_names=frozenset({"err"}),
    error_makers=frozenset({"errors.New", "fmt.Errorf", "errors.Join"}),
    functions=pairs("""
        len:length append:appended range enumerate range.numbered:enumerate range.entries:entries
        range.values:values range.keys:places min max struct:record
        string:first bytes:first copy:scramble
        float64:number float32:number int:integer int64:integer type.character:chr os.Exit:exit
        log.Fatal:exit log.Fatalf:exit math.Abs:abs math.Min:min math.Max:max math.Floor:floor
        math.Ceil:ceiling math.Sqrt:root strconv.Itoa:text strconv.Atoi:integer_or_error
        strings.ToLower:.lower strings.ToUpper:.upper strings.TrimSpace:.strip strings.Trim:.strip
        strings.Split:.split strings.Fields:.split strings.Index:.find strings.Count:.count
        strings.TrimPrefix:.removeprefix strings.TrimSuffix:.removesuffix strings.Join:.joined
        strings.ReplaceAll:.replace unicode.IsDigit:is_digit unicode.IsLetter:is_letter
        unicode.IsSpace:is_space unicode.IsUpper:is_upper unicode.IsLower:is_lower
        unicode.ToUpper:to_upper unicode.ToLower:to_lower sort.Ints:.sort sort.Strings:.sort
        slices.Sort:.sort slices.Reverse:.reverse slices.Clone:copy errors.Is:equals
        reflect.DeepEqual:equals slices.Equal:equals"""),
    methods={
        **pairs("append startswith endswith"),
        "append all": "extend",
        "drop first": "shift",
        "drop last": "pop",
        "cut out": "pop",
    },
    types={"int": ("int",), "float64": ("float",), "string": ("str",), "bool": ("bool",)},
    calls_back=frozenset({"Do", "Go"}),
    errors=pairs("index:panic zero:panic"),
    constants={
        "math.Pi": pi,
        "math.MaxInt": 2**63 - 1,
        "math.MinInt": -(2**63),
        "math.MaxFloat64": inf,
    },
)
