"""What is put off to make the start quick must behave as if it had not been."""

import pkgutil
import re
from dataclasses import field, is_dataclass, replace
from importlib import import_module

import pytest

import aigi_analyzers
import aigi_scorer
from aigi_analyzers.records import _compiled_init, _shown, record
from aigi_analyzers.regexes import regex


def defined_values():
    packages = (aigi_analyzers, aigi_scorer)
    found = (m for p in packages for m in pkgutil.walk_packages(p.__path__, f"{p.__name__}."))
    modules = [import_module(each.name) for each in found if not each.name.endswith("__main__")]
    return [value for module in modules for value in vars(module).values()]


def test_every_regular_expression_compiles():
    deferred = [each for each in defined_values() if type(each) is type(regex(""))]
    assert len([each.groups for each in deferred]) > 300


def test_every_records_constructor_compiles():
    kinds = {each for each in defined_values() if isinstance(each, type) and is_dataclass(each)}
    assert len([_compiled_init(each) for each in kinds if each.__repr__ is _shown]) > 100


def test_a_regular_expression_keeps_its_flags():
    assert regex("a b", re.IGNORECASE | re.VERBOSE).findall("AB a b ab") == ["AB", "ab"]


def new_kind():
    @record()
    class Order:
        name: str
        count: int = 1
        notes: list[str] = field(default_factory=list)

        def __post_init__(self):
            self.notes.append("made")

    return Order


def test_the_first_record_is_filled_as_the_thousandth_is():
    kind = new_kind()
    made = [kind("pen", notes=["a"]) if n % 2 else kind(count=2, name="ink") for n in range(1000)]
    assert {repr(each) for each in made} == {
        "Order(name='pen', count=1, notes=['a', 'made'])",
        "Order(name='ink', count=2, notes=['made'])",
    }
    assert replace(made[0], count=3, notes=[]) == kind("ink", 3)


@pytest.mark.parametrize(
    ("given", "named", "error"),
    [
        ((), {}, "missing 1 required"),
        (("pen", 1, [], 4), {}, "positional arguments but"),
        (("pen",), {"name": "ink"}, "multiple values"),
        (("pen",), {"colour": "red"}, "unexpected keyword"),
    ],
)
def test_even_the_first_record_refuses_a_wrong_call(given, named, error):
    with pytest.raises(TypeError, match=error):
        new_kind()(*given, **named)
