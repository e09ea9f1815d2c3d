"""How a language names and finds things."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

Linking = Literal["modules", "folders", "namespaces", "paths", "includes"]
"""How one file comes to see the names of another.

- `modules`: an import binds a file, or some of its names.
- `folders`: the files of a folder are one package, which an import names by its path.
- `namespaces`: each file declares its package, which an import names.
- `paths`: files form a tree of modules, and an import walks it.
- `includes`: an import takes in the whole text of a file.
"""


class Naming(Struct, frozen=True, kw_only=True):
    receivers: frozenset[str] = frozenset()
    """What a method calls its own object."""
    own_type: str = ""
    """The one of the receivers that names the class, and not the object."""
    constructors: frozenset[str] = frozenset()
    global_objects: frozenset[str] = frozenset()
    """`window.eval` is `eval`."""
    attribute_getters: frozenset[str] = frozenset()
    importers: frozenset[str] = frozenset()
    builtins: frozenset[str] | None = None
    """Names that need no definition. None where an engine finds undefined names."""
    usual_imports: frozenset[str] = frozenset()
    """Modules that an excerpt often uses without showing their import."""
    plain_files: tuple[str, ...] = ()
    """The endings of files that hold only code, and so see no names from a page around it."""
    environments: Mapping[str, frozenset[str]] = {}
    """By a global that gives a runtime away, the others that it has."""
    global_setters: Mapping[str, str] = {}
    """By a package, the global that it sets as it loads."""
    global_installers: frozenset[str] = frozenset()
    """The methods by which a package is asked to make its names global."""
    auto_importers: frozenset[str] = frozenset()
    """The packages and functions that set a build up to import names unasked."""
    global_settings: frozenset[str] = frozenset()
    """The options and plug-ins of tools that are given a map of globals."""
    auto_imported: str = "(?!)"
    """A regular expression for the start of the names that a framework imports unasked."""
    types_are_declared: bool = False
    """A variable declared as a `Statement` resolves to `Statement()`, and methods may overload."""
    result_comes_first: bool = False
    """In `value, error = call()` the first name stands for what the call gives."""
    results_spread: bool = False
    """A call that is another's only argument gives it one argument for each result."""
    functions_are_methods: bool = False
    """Every function stands in a class."""
    last_definition_wins: bool = False
    constants_are_enforced: bool = False
    arity_is_enforced: bool = False
    """A call with too many or too few arguments fails."""
    all_arguments: str | None = None
    """The name by which any function can read all that it was given."""
    plain_decorators: frozenset[str] = frozenset()
    """They leave a function's parameters and result as they are."""
    registering_decorators: frozenset[str] = frozenset()
    """They tell a framework of a class, and leave its members as they are."""
    exports_every_name: bool = False
    opens_module: frozenset[str] = frozenset()
    """A module that uses one of these may have names that it does not spell out."""
    opens_scope: frozenset[str] = frozenset()
    """Those of them that reach only their own scope, or the object that they are given."""
    opens_class: frozenset[str] = frozenset()
    """The same, for its classes. Where types are declared, an import or an annotation does it."""
    of_every_object: frozenset[str] = frozenset()
    index_file: str = ""
    """The file that stands for its folder in an import."""
    imports_are_paths: bool = False
    linking: Linking = "modules"
    library_roots: frozenset[str] = frozenset()
    """An import that starts with one of these never means the program's own code."""
    links_globally: bool = False
    """A function that is not private can be called from any file that declares it."""
    overloads: bool = False
    """Functions may share a name, and the members of a class are used by their bare names."""
    members_are_declared: bool = False
    """No extension method, trait or macro can answer a call that fits no declaration."""
    bases_are_embedded: bool = False
    """A class takes on its bases' methods, and never stands in for one."""
    generated_classes: frozenset[str] = frozenset()
    """A class with one of these modifiers has members that its text does not show."""
    bases_without_code: frozenset[str] = frozenset()
    """The library's interfaces that give a class no method of their own."""
    predeclared: frozenset[str] = frozenset()
    """What can be called in any package, and is defined in none."""
    unwrappers: frozenset[str] = frozenset()
    """Methods of the holders that a declared type looks through, which give what is held."""
    maps_are_objects: bool = False
    """An entry of a map that is written out can be called as a method."""
    checked_dialects: frozenset[str] = frozenset()
    """The languages of the family in which a compiler holds each call to its signature."""

    def is_constructor(self, name: str, owner: str) -> bool:
        return name in self.constructors or (self.overloads and name == owner)

    def is_on_every_object(self, name: str) -> bool:
        return name.startswith("__") or name in self.of_every_object
