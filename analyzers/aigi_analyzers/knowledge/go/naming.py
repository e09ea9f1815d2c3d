"""How Go names and finds things."""

from aigi_analyzers.knowledge.tables.naming import Naming

NAMING = Naming(
    receivers=frozenset({"this"}),
    types_are_declared=True,
    result_comes_first=True,
    results_spread=True,
    linking="folders",
    library_roots=frozenset(
        """archive compress container crypto database debug encoding go hash html image index io log
        math mime net os path regexp runtime sync testing text time unicode""".split()
    ),
)
