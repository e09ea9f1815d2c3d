"""What the values of C and C++ do."""

from math import inf, pi

from aigi_analyzers.knowledge.tables.semantics import Semantics, alike, pairs

_WHOLE = "int long short char unsigned signed size_t int32_t int64_t uint8_t uint32_t uint64_t"
_FUNCTIONS = pairs("""
    array:blanks vector:list deque:list stack:list queue map unordered_map:map set
    unordered_set:set string:first double:number float:number malloc:memory calloc:zeroed_memory
    realloc:first strlen:length strcmp:compare strdup:first atoi:integer stoi:integer
    to_string:text memset:scramble memcpy:scramble memmove:scramble strcpy:scramble
    qsort:scramble fill:scramble iota:scramble sort:.sort reverse:.reverse abs labs:abs fabs:abs
    min max floor ceil:ceiling sqrt:root isdigit:is_digit isalpha:is_letter isalnum:is_word
    isspace:is_space isupper:is_upper islower:is_lower toupper:to_upper tolower:to_lower exit
    abort:exit""")

SEMANTICS = Semantics(
    implies_receiver=True,
    cases_fall_through=True,
    maps_are_records=True,
    maps_give_pairs=True,
    entries_default=True,
    has_pointers=True,
    zeros={**alike(0, _WHOLE), **alike(0.0, "float double"), "bool": False},
    fractions=frozenset({"float", "double"}),
    functions={**_FUNCTIONS, **{f"std.{name}": each for name, each in _FUNCTIONS.items()}},
    methods=pairs("""
        push_back:append emplace_back:append push:append push_front:unshift append:extend
        pop_back:pop pop pop_front:shift front:head back:tail top:tail insert erase:discard clear
        at:item count contains:has size:length size():length length empty:is_empty
        substr:slice c_str:same try_emplace:setdefault reserve:same"""),
    special=pairs("""
        +:operator+ -:operator- *:operator* ==:operator== !=:operator!= <:operator<
        get:operator[] call:operator()"""),
    types={
        **alike(("int",), _WHOLE),
        **alike(("float",), "double float"),
        "bool": ("bool",),
        "string": ("str",),
        "vector": ("list",),
        "array": ("list", "str"),
    },
    error_parents=pairs("""
        invalid_argument:logic_error out_of_range:logic_error domain_error:logic_error
        length_error:logic_error overflow_error:runtime_error underflow_error:runtime_error
        logic_error:exception runtime_error:exception *:exception"""),
    errors=pairs("value:invalid_argument"),
    constants={"INT_MAX": 2**31 - 1, "INT_MIN": -(2**31), "INFINITY": inf, "M_PI": pi},
)
