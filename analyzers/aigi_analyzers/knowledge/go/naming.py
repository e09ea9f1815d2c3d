"""How Go names and finds things."""

from aigi_analyzers.knowledge.tables.naming import Naming

NAMING = Naming(
    receivers=frozenset({"this"}),
    types_are_declared=True,
    result_comes_first=True,
    results_spread=True,
    members_are_declared=True,
    bases_are_embedded=True,
    generated_classes=frozenset({"derived"}),
    predeclared=frozenset(
        """append cap clear close complex copy delete imag len make max min new panic print println
        real recover any bool byte bytes complex64 complex128 error float32 float64 int int8 int16
        int32 int64 rune string uint uint8 uint16 uint32 uint64 uintptr""".split()
    ),
    linking="folders",
    library_roots=frozenset(
        """archive compress container crypto database debug encoding go hash html image index io log
        math mime net os path regexp runtime sync testing text time unicode""".split()
    ),
)
