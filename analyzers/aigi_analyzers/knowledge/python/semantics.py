"""What Python's values do."""

from math import inf, pi

from aigi_analyzers.knowledge.tables.semantics import Semantics, pairs

_SEQUENCES = ("list", "tuple", "str")
_ABSTRACT = {
    "Sequence": _SEQUENCES,
    "MutableSequence": ("list",),
    "Mapping": ("map",),
    "MutableMapping": ("map",),
    **dict.fromkeys(("Iterable", "Sized", "Collection"), (*_SEQUENCES, "set", "map")),
    "Callable": ("function", "class"),
}

SEMANTICS = Semantics(
    divides_whole=False,
    counts_from_end=True,
    rest_kind="tuple",
    spreads_keywords=True,
    explicit_receiver=True,
    parent_is_called=True,
    plain_bases=("object", "ABC", "ABCMeta", "Generic", "Protocol"),
    enumerations=("Enum", "Flag"),
    factory_options=("default_factory", "factory"),
    functions=pairs("""
        len:length isinstance:is_instance issubclass:is_subclass type:type_of callable:is_callable
        hasattr:has_member getattr:get_member setattr:set_member super str:text repr:show
        format:show hash int:integer float:number bool:truth abs round min max sum any all
        list tuple set frozenset:set dict:map collections.OrderedDict:map collections.deque:list
        collections.defaultdict:default_map range enumerate zip reversed sorted iter:iterator next
        map:apply filter:keep print copy.copy:copy copy.deepcopy:copy typing.cast:last
        functools.partial:partial functools.reduce:fold functools.update_wrapper:first
        functools.wraps():first functools.lru_cache():first asyncio.run:first
        asyncio.create_task:first asyncio.wait_for:first math.floor:floor math.ceil:ceiling
        math.sqrt:root ord chr json.loads:parse_json types.SimpleNamespace:record
        argparse.Namespace:record object:record object.__new__:allocate sys.exit:exit exit:exit
        heapq.heappush:disturb heapq.heappop:disturb heapq.heapify:disturb random.shuffle:disturb
        bisect.insort:disturb"""),
    methods=pairs("""
        append add extend insert pop popleft:shift appendleft:unshift remove discard clear copy
        reverse sort index count get setdefault update keys values items:entries join
        lower upper strip lstrip rstrip title capitalize casefold swapcase startswith endswith
        split rsplit splitlines partition rpartition replace find rfind isdigit isalpha isalnum
        isspace isupper islower isnumeric isdecimal isidentifier removeprefix removesuffix
        encode:same decode:same format setter deleter rotate:disturb popitem
        register __next__:next"""),
    special=pairs("""
        +:__add__ -:__sub__ *:__mul__ /:__truediv__ //:__floordiv__ %:__mod__ **:__pow__
        @:__matmul__ &:__and__ |:__or__ ^:__xor__ <<:__lshift__ >>:__rshift__ unary-:__neg__
        unary~:__invert__ ==:__eq__ !=:__ne__ <:__lt__ <=:__le__ >:__gt__ >=:__ge__
        in:__contains__ truth:__bool__ length:__len__ text:__str__ show:__repr__ hash:__hash__
        integer:__int__ number:__float__ abs:__abs__ call:__call__ get:__getitem__ set:__setitem__
        delete:__delitem__ iterate:__iter__ next:__next__ enter:__enter__ exit:__exit__
        enter_async:__aenter__ exit_async:__aexit__ missing:__getattr__ store:__setattr__
        describe:__get__ allocate:__new__ class:__class__ name:__name__ members:__dict__"""),
    wrappers=pairs("""
        property:getter cached_property:getter abstractproperty:getter
        staticmethod:static classmethod:class contextmanager:scope
        asynccontextmanager:scope"""),
    wrappers_are_functions=True,
    calls_back=frozenset({"Thread", "Timer", "Process"}),
    templates=pairs("""
        visit:visit_ generic_visit:visit_ start:run feed:handle_ encode:default emit:format
        handle:emit get:__getitem__ items:__iter__ keys:__iter__ update:__setitem__"""),
    types={
        "int": ("int", "bool"),
        "dict": ("map",),
        **{name: (name,) for name in ("float", "bool", "str", "list", "tuple", "set")},
        **dict.fromkeys(("numbers.Number", "numbers.Real"), ("int", "float", "bool")),
        "type": ("class",),
        **dict.fromkeys(("frozenset", "complex", "bytearray"), ()),
        **{
            f"{module}.{name}": kinds
            for module in ("typing", "collections", "collections.abc")
            for name, kinds in _ABSTRACT.items()
        },
    },
    error_parents=pairs("""
        KeyError:LookupError IndexError:LookupError ZeroDivisionError:ArithmeticError
        OverflowError:ArithmeticError FileNotFoundError:OSError PermissionError:OSError
        FileExistsError:OSError TimeoutError:OSError ConnectionError:OSError OSError:IOError
        IOError:EnvironmentError JSONDecodeError:ValueError UnicodeError:ValueError
        UnicodeDecodeError:UnicodeError UnicodeEncodeError:UnicodeError
        ModuleNotFoundError:ImportError NotImplementedError:RuntimeError
        SystemExit:BaseException KeyboardInterrupt:BaseException Exception:BaseException
        *:Exception"""),
    errors=pairs("""
        key:KeyError index:IndexError value:ValueError type:TypeError zero:ZeroDivisionError
        member:AttributeError assertion:AssertionError json:JSONDecodeError end:StopIteration
        exit:SystemExit"""),
    constants={"math.inf": inf, "math.pi": pi, "sys.maxsize": 2**63 - 1},
)
