"""What a file declares at its top level. Go lets it be used before it is declared."""

from tree_sitter import Node as Raw

from aigi_analyzers.languages.go.types import Type, declared_in, names_in, parts_of, type_from
from aigi_analyzers.languages.treesitter.dispatch import text_of

_MOST_ALIASES = 5


class Package:
    def __init__(self, tree: Raw) -> None:
        self.types: dict[str, Type] = {}
        self.values: dict[str, Type] = {}
        self.methods: dict[str, dict[str, Raw]] = {}
        """By their own name, then by that of their receiver's type."""
        self._fields: dict[Raw, dict[str, Type]] = {}
        for each in tree.named_children:
            name = text_of(each.child_by_field_name("name"))
            if each.type == "function_declaration":
                self.values[name] = Type("func", each)
            elif each.type == "method_declaration":
                self.methods.setdefault(name, {})[receiver_of(each)[1].name] = each
            elif each.type == "type_declaration":
                self.add_types(each)
            elif each.type == "var_declaration":
                for spec in specs_in(each):
                    self.values |= dict.fromkeys(map(text_of, names_in(spec)), _type_in(spec))

    def add_types(self, declaration: Raw) -> None:
        for spec in specs_in(declaration):
            name = text_of(spec.child_by_field_name("name"))
            self.types[name] = type_from(spec.child_by_field_name("type"))

    def underlying(self, kind: Type) -> Type:
        """The slice behind `type Stack []int`."""
        for _ in range(_MOST_ALIASES):
            if kind.name not in self.types or (kind.raw and kind.raw.type == "qualified_type"):
                break
            kind = self.types[kind.name]
        return kind

    def fields(self, kind: Type) -> dict[str, Type]:
        """An embedded field goes by the name of its type."""
        struct = self.underlying(kind)
        if struct.name != "struct" or struct.raw is None:
            return {}
        if struct.raw not in self._fields:
            listed = declared_in(next(iter(parts_of(struct.raw)), None))
            self._fields[struct.raw] = {text_of(name) or of.name: of for name, of, _ in listed}
        return self._fields[struct.raw]


def receiver_of(method: Raw) -> tuple[str, Type]:
    listed = declared_in(method.child_by_field_name("receiver"))
    return (text_of(listed[0][0]), listed[0][1]) if listed else ("", Type(""))


def specs_in(declaration: Raw) -> list[Raw]:
    """The lines of `var`, `const`, `type` or `import`, whether or not they stand in brackets."""
    return [
        spec
        for part in parts_of(declaration)
        for spec in (parts_of(part) if part.type.endswith("_list") else [part])
    ]


def _type_in(spec: Raw) -> Type:
    value = next(iter(parts_of(spec.child_by_field_name("value"))), spec)
    written = spec.child_by_field_name("type") or value.child_by_field_name("type")
    if written is None and text_of(value.child_by_field_name("function")) == "make":
        written = next(iter(parts_of(value.child_by_field_name("arguments"))), None)
    return type_from(written)
