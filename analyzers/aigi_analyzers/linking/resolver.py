"""Where imports lead in one tree of files. Each is followed once, whoever asks."""

from functools import cached_property, lru_cache

from aigi_analyzers.checkout import Checkout
from aigi_analyzers.linking.file_tree import FileTree
from aigi_analyzers.linking.python_modules import PythonModules
from aigi_analyzers.linking.script_modules import ScriptModules


class Resolver:
    def __init__(self, tree: FileTree) -> None:
        self.tree = tree

    @cached_property
    def python(self) -> PythonModules:
        return PythonModules(self.tree)

    @cached_property
    def scripts(self) -> ScriptModules:
        return ScriptModules(self.tree)


@lru_cache(maxsize=1)
def resolver_of(checkout: Checkout | None, added: frozenset[str]) -> Resolver:
    """`added` are the files that the checkout lacks."""
    return Resolver(FileTree(added, checkout))
