"""What JavaScript's values do."""

from math import inf, nan, pi

from aigi_analyzers.knowledge.tables.semantics import Semantics, pairs

SEMANTICS = Semantics(
    hoists=True,
    has_undefined=True,
    has_one_number_type=True,
    divides_whole=False,
    booleans_are_apart=True,
    callbacks_take_index=True,
    sorts_by_comparer=True,
    map_changes_chain=True,
    maps_are_objects=True,
    maps_give_pairs=True,
    cases_fall_through=True,
    storing_words=frozenset({"private", "protected", "public", "readonly"}),
    exports=("module", "exports"),
    functions=pairs("""
        String:text Number:number parseFloat:number parseInt:integer Boolean:truth
        Array.isArray:is_list Array.from:list Set:set Map:map WeakMap:map Object.keys:keys
        Object.values:values Object.entries:entries Object.assign:merge Object.freeze:first
        structuredClone:copy Math.abs:abs Math.min:min Math.max:max Math.floor:floor
        Math.ceil:ceiling Math.sqrt:root Number.isInteger:is_integer Number.isFinite:is_finite
        isFinite:is_finite Number.isNaN:is_nan isNaN:is_nan JSON.parse:parse_json
        Promise.resolve:first Promise.all:first Promise.reject:reject console.log:inspect
        console.error:inspect console.warn:inspect process.exit:exit"""),
    methods=pairs("""
        push:append add pop shift unshift clear reverse sort slice concat indexOf:position
        includes:has has get set:put delete:discard keys values entries join:joined
        map:apply filter:keep forEach:visit find:search findIndex:search_position some:any
        every:all reduce:fold length size:length toLowerCase:lower toUpperCase:upper trim:strip
        trimStart:lstrip trimEnd:rstrip startsWith:startswith endsWith:endswith split:cut
        replaceAll:replace charAt:item at:item hasOwnProperty:has then catch finally
        splice:disturb fill:disturb bind call:invoke apply:invoke_with"""),
    special=pairs("text:toString class:constructor prototype:prototype"),
    wrappers=pairs("get:getter set:setter static"),
    calls_back=frozenset({"Promise"}),
    types={"Array": ("list",), "Set": ("set",)},
    type_words=pairs("""
        int:number float:number bool:boolean str:string function class:function list:object
        set:object map:object instance:object"""),
    error_parents=pairs("*:Error"),
    errors=pairs("member:TypeError type:TypeError json:SyntaxError exit:Error"),
    constants={"Infinity": inf, "NaN": nan, "Math.PI": pi, "Number.MAX_SAFE_INTEGER": 2**53 - 1},
)
