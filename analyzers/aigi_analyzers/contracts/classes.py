"""What a top-level class derives from, and which members it has besides its methods."""

from collections.abc import Iterator

from aigi_analyzers.contracts.references import reference_to
from aigi_analyzers.contracts.summary import ClassContract
from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code


def classes_in(code: Code) -> Iterator[ClassContract]:
    for each in code.module.every(m.Class):
        if each.unit.parent is None and not isinstance(each.parent, m.Class):
            yield _contract(each, code)


def _contract(definition: m.Class, code: Code) -> ClassContract:
    abstract = code.knowledge.behaviour.abstract
    marks = [base for base in definition.bases if code.names.qualified(base) in abstract]
    is_base = definition.is_abstract or bool(marks) or "Mixin" in definition.name
    return ClassContract(
        definition.name,
        tuple(reference_to(base, code) for base in definition.bases if base not in marks),
        frozenset(_fields(definition, code)),
        code.fact(attributes_set),
        is_decorated=bool(definition.decorators),
        enforces_abstract=bool(marks),
        is_open=is_base or code.fact(_is_dynamic),
    )


def attributes_set(code: Code) -> frozenset[str]:
    """The members that the source assigns to, on any object."""
    targets = [target for each in code.module.every(m.Assign) for target in each.targets]
    targets += [each.target for each in code.module.every(m.Loop) if each.target]
    targets += [item for each in targets if isinstance(each, m.Collection) for item in each.items]
    return frozenset(each.name for each in targets if isinstance(each, m.Member))


def _fields(definition: m.Class, code: Code) -> Iterator[str]:
    """A constructor's parameters count, since TypeScript can make fields of them."""
    constructors = code.knowledge.naming.constructors
    for node in code.module.subtree(definition)[1:]:
        if type(node) is m.Class or (
            type(node) is m.Name
            and node.use == "declare"
            and (node.unit is definition.unit or node.unit.name in constructors)
        ):
            yield node.name


def _is_dynamic(code: Code) -> bool:
    named: list[m.Name | m.Member | m.Function]
    named = [*code.module.every(m.Name), *code.module.every(m.Member), *code.module.units]
    words = code.knowledge.naming.opens_class
    is_keyed = any(code.names.is_receiver(each.owner) for each in code.module.every(m.Index))
    return is_keyed or not words.isdisjoint([each.name for each in named])
