"""What C#'s values do."""

from math import inf, pi

from aigi_analyzers.knowledge.tables.semantics import Semantics, alike, pairs

_WHOLE = "int long short byte char uint ulong"

SEMANTICS = Semantics(
    implies_receiver=True,
    cases_fall_through=True,
    maps_give_pairs=True,
    parent="base",
    zeros={**alike(0, _WHOLE), **alike(0.0, "float double decimal"), "bool": False},
    fractions=frozenset({"float", "double", "decimal"}),
    functions=pairs("""
        array:zeros double:number List:list Stack:list Queue:queue Dictionary:map HashSet:set
        Array.Empty:list Array.Sort:.sort Array.Reverse:.reverse Array.Fill:scramble
        string.IsNullOrEmpty:is_blank string.IsNullOrWhiteSpace:is_blank Task.FromResult:first
        String.IsNullOrEmpty:is_blank String.IsNullOrWhiteSpace:is_blank Math.Abs:abs Math.Min:min
        Math.Max:max Math.Floor:floor Math.Ceiling:ceiling Math.Sqrt:root int.Parse:integer
        long.Parse:integer double.Parse:number char.IsDigit:is_digit char.IsLetter:is_letter
        char.IsLetterOrDigit:is_word char.IsWhiteSpace:is_space char.IsUpper:is_upper
        char.IsLower:is_lower char.ToUpper:to_upper char.ToLower:to_lower Environment.Exit:exit"""),
    methods=pairs("""
        Add:add AddRange:extend Push:append Enqueue:append Pop:pop Dequeue:shift Clear:clear
        Remove:discard Contains:has ContainsKey:has TryGetValue:has IndexOf:position
        GetValueOrDefault:get Count:length Length:length Equals:equals First:head Last:tail
        ToCharArray:characters ToLower:lower ToUpper:upper ToLowerInvariant:lower Trim:strip
        StartsWith:startswith EndsWith:endswith Replace:replace Split:split ToList:copy
        ToArray:copy AsReadOnly:same Sort:sort Reverse:reverse ForEach:visit Select:apply Where:keep
        FirstOrDefault:search Find:search Any:any All:all Sum:sum ConfigureAwait:same"""),
    special=pairs("text:ToString exit:Dispose"),
    wrappers=pairs("get:getter set:setter"),
    types={
        **alike(("int",), _WHOLE),
        **alike(("float",), "double float decimal"),
        **alike(("list",), "array List IEnumerable"),
        "bool": ("bool",),
        "string": ("str",),
    },
    error_parents=pairs("""
        ArgumentNullException:ArgumentException ArgumentOutOfRangeException:ArgumentException
        FileNotFoundException:IOException DivideByZeroException:ArithmeticException *:Exception"""),
    errors=pairs("""
        index:IndexOutOfRangeException key:KeyNotFoundException zero:DivideByZeroException
        value:FormatException"""),
    constants={
        "int.MaxValue": 2**31 - 1,
        "int.MinValue": -(2**31),
        "double.MaxValue": inf,
        "Math.PI": pi,
        "string.Empty": "",
    },
)
