"""Python's built-in values. ty knows their members."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.values import Values, giving

VALUES = Values(
    made_by={
        "number": Patterns("len int ord math.{floor,ceil,isqrt,gcd,factorial}"),
        "fraction": Patterns("math.{sqrt,pow,log,log2,log10}"),
        "truth": Patterns("bool all any isinstance"),
        "text": Patterns("str chr bin hex oct repr input re.sub"),
        "list": Patterns("list sorted re.{findall,split}"),
        "tuple": Patterns("tuple divmod"),
        "set": Patterns("set frozenset"),
        "record": Patterns("dict collections.{Counter,defaultdict,OrderedDict}"),
    },
    methods={
        "text": giving(
            text="strip lstrip rstrip lower upper title swapcase capitalize replace join zfill",
            list="split rsplit splitlines",
            number="count find index",
            truth="isalpha isdigit isupper islower isalnum isspace startswith endswith",
        ),
        "list": giving(list="copy", number="count index"),
    },
    text_only=frozenset("casefold isdecimal isnumeric".split()),
    pure=Patterns("len sorted reversed abs round math.* re.sub"),
    needs_items=Patterns("max min statistics.{mean,median,mode} random.choice"),
    filters=Patterns("filter re.findall"),
    needs_whole_numbers=Patterns("range bin hex oct chr"),
    is_strict=True,
    equals=frozenset({"equals"}),
    text_or_bytes=frozenset({"strip", "rstrip", "startswith", "endswith"}),
)
