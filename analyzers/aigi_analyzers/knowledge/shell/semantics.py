"""What a shell's values do."""

from aigi_analyzers.knowledge.tables.semantics import Semantics, pairs

SEMANTICS = Semantics(
    counts_from_end=True,
    rest_kind="tuple",
    runs_commands=True,
    functions=pairs("echo>:echo test seq:steps range false:failure"),
    methods=pairs("push:append pop:shift length"),
)
