"""What Rust's values do."""

from math import inf, pi

from aigi_analyzers.knowledge.tables.semantics import Semantics, alike, pairs

_WHOLE = "i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize"

SEMANTICS = Semantics(
    cases_take_apart=True,
    maps_are_records=True,
    maps_give_pairs=True,
    fractions=frozenset({"f32", "f64"}),
    failure="Err",
    successes=("Some", "Ok"),
    error_makers=frozenset({"Err"}),
    functions={
        **pairs("""
            range Vec:list Vec.with_capacity:list Vec.from:first String:empty_text String.from:first
            std.cmp.min:min std.cmp.max:max cmp.min:min cmp.max:max std.process.exit:exit
            process.exit:exit"""),
        **{
            f"{home}{name}": kind
            for home in ("", "std.collections.")
            for name, kind in pairs("HashMap:map HashSet:set VecDeque:list").items()
        },
    },
    methods=pairs("""
        push:append push_back:append push_front:unshift push_str:extend pop:take pop_back:take
        pop_front:shift extend insert remove:discard clear get get_mut:get first:head last:tail
        contains:has contains_key:has keys values len:length count:length is_empty reverse sort
        sort_unstable:sort swap:scramble clone:copy to_vec:copy to_owned:copy to_string:text
        collect:same chars:characters bytes:characters enumerate rev:reversed zip sum abs
        to_lowercase:lower to_uppercase:upper trim:strip starts_with:startswith ends_with:endswith
        split split_whitespace:split lines:splitlines replace parse:parsed map:apply filter:keep
        for_each:visit find:search any all unwrap_or:or_else unwrap_or_default:or_else
        is_ascii_digit:is_digit is_numeric:is_digit is_alphabetic:is_letter
        is_ascii_alphabetic:is_letter is_alphanumeric:is_word is_whitespace:is_space
        is_uppercase:is_upper is_lowercase:is_lower to_ascii_uppercase:to_upper
        to_ascii_lowercase:to_lower"""),
    special=pairs("text:fmt next +:add -:sub *:mul"),
    types={**alike(("int",), _WHOLE), **alike(("str",), "str String")},
    errors=pairs("index:panic zero:panic assertion:panic"),
    constants={
        "i32.MAX": 2**31 - 1,
        "i32.MIN": -(2**31),
        "f64.INFINITY": inf,
        "std.f64.consts.PI": pi,
    },
)
