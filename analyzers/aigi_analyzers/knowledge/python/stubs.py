"""What ty's stubs lack: some of the standard library, and packages that are not installed."""

from collections.abc import Set
from functools import cache
from pathlib import Path

from aigi_analyzers.knowledge.patterns import Patterns

_VERBS = "get post put patch delete head options request"
_SESSION = """commit rollback flush refresh execute scalar scalars get get_one delete merge close
    stream stream_scalars run_sync connection"""
_REDIS = """get set setex delete exists expire incr decr hget hset hgetall hdel lpush rpush lpop
    rpop lrange sadd srem smembers publish ping keys ttl"""
# Each class with its coroutines. Its other members are unknown, so none is ever missing.
_COROUTINES = {
    "sqlalchemy.ext.asyncio": {
        "AsyncSession": _SESSION,
        "AsyncConnection": "commit rollback execute scalar scalars run_sync close",
        "AsyncEngine": "dispose",
    },
    "sqlmodel.ext.asyncio.session": {"AsyncSession": f"{_SESSION} exec"},
    "httpx": {"AsyncClient": f"{_VERBS} send aclose"},
    "aiohttp": {"ClientSession": "close", "ClientResponse": "json text read"},
    "asyncpg": {
        "Connection": "execute executemany fetch fetchrow fetchval close",
        "Pool": "execute executemany fetch fetchrow fetchval close",
    },
    "redis.asyncio": {"Redis": _REDIS},
    "fastapi": {
        "Request": "json body is_disconnected",
        "UploadFile": "read write seek close",
        "WebSocket": """accept close send_text send_json send_bytes receive_text receive_json
            receive_bytes""",
    },
}
_HEAD = """\
from typing import Any, ClassVar
from typing_extensions import Self, dataclass_transform
def __getattr__(name: str) -> Any: ...
"""
_OPEN_CLASS = """\
class {name}:
    def __init__(self, *given: Any, **named: Any) -> None: ...
    def __getattr__(self, name: str) -> Any: ...
    async def __aenter__(self) -> Self: ...
    async def __aexit__(self, *given: Any) -> None: ...
"""
_MODEL = """model_config model_fields model_computed_fields model_extra model_fields_set model_dump
    model_dump_json model_json_schema model_parametrized_name model_post_init model_rebuild
    model_validate_strings dict json copy schema schema_json construct validate parse_raw parse_file
    update_forward_refs Config"""
_MODEL_MAKERS = "model_validate model_validate_json model_construct parse_obj from_orm"
_ATTRS = """\
from typing import TypeVar, Callable, overload
_C = TypeVar("_C", bound=type)
def field(*given: Any, **named: Any) -> Any: ...
"""
_ATTRS_DECORATOR = """\
@overload
@dataclass_transform(field_specifiers=(field,))
def {name}(cls: _C, /) -> _C: ...
@overload
def {name}(**named: Any) -> Callable[[_C], _C]: ...
"""
_SHAPES = {
    "pydantic": "from .main import BaseModel as BaseModel\nfrom .fields import Field as Field\n",
    "pydantic.main": """\
from pydantic._internal._model_construction import ModelMetaclass
class BaseModel(metaclass=ModelMetaclass):
    def __init__(self, /, **data: Any) -> None: ...
    def __iter__(self) -> Any: ...
    def model_copy(self, **named: Any) -> Self: ...
"""
    + "".join(f"    {name}: ClassVar[Any]\n" for name in _MODEL.split())
    + "".join(
        f"    @classmethod\n    def {name}(cls, *given: Any, **named: Any) -> Self: ...\n"
        for name in _MODEL_MAKERS.split()
    ),
    "pydantic._internal._model_construction": (
        "from pydantic.fields import Field\n"
        "@dataclass_transform(kw_only_default=True, field_specifiers=(Field,))\n"
        "class ModelMetaclass(type): ...\n"
    ),
    "pydantic.fields": "def Field(default: Any = ..., **named: Any) -> Any: ...\n",
    "pydantic_settings": "from pydantic import BaseModel\nclass BaseSettings(BaseModel): ...\n",
    "sqlmodel": """\
from pydantic import BaseModel
class SQLModel(BaseModel):
    metadata: ClassVar[Any]
    sqlmodel_update: ClassVar[Any]
""",
    "sqlalchemy.orm": """\
class DeclarativeBase:
    metadata: Any
    registry: Any
    def __init__(self, **named: Any) -> None: ...
""",
    "attrs": _ATTRS + "".join(_ATTRS_DECORATOR.format(name=e) for e in ("define", "frozen")),
}

CLOSED_BASES = Patterns(
    "object {,Base}Exception *Error *Warning str int float bytes dict list set tuple abc.ABC"
    " typing{,_extensions}.{Generic,NamedTuple} enum.{,Int,Str}Enum enum.{,Int}Flag"
    " pydantic.{,main.}BaseModel pydantic_settings.BaseSettings sqlmodel.SQLModel"
    " sqlalchemy.orm.DeclarativeBase unittest.{,IsolatedAsyncio}TestCase threading.Thread"
)
"""Whatever their own code does, their objects have only the members that ty sees."""
VALIDATING_BASES = Patterns("pydantic.{,main.}BaseModel pydantic_settings.* sqlmodel.SQLModel")
"""Their constructors take whatever they are given, and sort it out as they run."""
PLAIN_DECORATORS = Patterns(
    "staticmethod classmethod abc.abstractmethod typing{,_extensions}.{final,override}"
    " functools.total_ordering enum.unique {,pydantic.}dataclasses.dataclass"
    " attr{,s}.{define,frozen}"
)
"""ty knows all that they do."""
CLOSED_CLASSES = frozenset(
    """str bytes int float bool list dict set frozenset tuple Literal LiteralString deque Counter
    defaultdict datetime date time timedelta Decimal UUID Path Pattern Match
    Logger ParseResult""".split()
)
"""Of the standard library: a value that is declared as one is seldom of a richer subclass."""
BUILT_IN_MEMBERS = frozenset(
    """append extend insert pop remove sort add update get items keys values setdefault copy split
    strip lower upper replace startswith endswith format join encode decode read write open close
    seek isoformat strftime timestamp date hex exists name value id url path""".split()
)
INHERITED_MEMBERS = frozenset(
    """query objects errors fields data form meta metadata request response kwargs args instance
    initial context session headers params client config logger state parent model object queryset
    action settings table tables title label layout header flush files start stats status timer
    frame point count field first scope route style value values cleaned_data validated_data
    form_errors""".split()
)
"""Bases in Django, SQLAlchemy, WTForms and their like supply these, so none is a misspelling."""
NEWER_BUILT_INS = frozenset(
    "aiter anext ExceptionGroup BaseExceptionGroup frozendict sentinel".split()
)
GIVEN_BY_TOOLS = {"tags": "conf.py", "c": "_config.py", "get_config": "_config.py"}
"""Sphinx and Jupyter define these for the files of settings whose names end so."""
NEWER_MODULES = frozenset("zoneinfo graphlib tomllib annotationlib compression profiling".split())


def stand_ins(imported: Set[str]) -> dict[str, str]:
    """Stubs for what is known of the imported packages, by their paths."""
    bodies = dict(_SHAPES)
    for module, classes in _COROUTINES.items():
        for name, methods in classes.items():
            bodies[module] = bodies.get(module, "") + _OPEN_CLASS.format(name=name)
            for each in methods.split():
                bodies[module] += f"    async def {each}(self, *a: Any, **k: Any) -> Any: ...\n"
    for steps in [module.split(".") for module in bodies]:
        for end in range(1, len(steps)):
            bodies.setdefault(".".join(steps[:end]), "")
    wanted = {*imported, *(["pydantic"] if imported & {"sqlmodel", "pydantic_settings"} else [])}
    return {
        f"{name.replace('.', '/')}/__init__.pyi": _HEAD + body
        for name, body in bodies.items()
        if name.partition(".")[0] in wanted
    }


def is_unstubbed(module: str, name: str) -> bool:
    """Whether the module has that member, though its stub does not."""
    return name in _unstubbed().get(module, ())


@cache
def _unstubbed() -> dict[str, list[str]]:
    """`benchmarks/unstubbed.py` writes the table: on each line a module, then its members."""
    lines = Path(__file__).with_name("unstubbed.txt").read_text("utf-8").splitlines()
    return {module: names for module, *names in map(str.split, lines)}


# For these, ty says only that no overload fits, whether a keyword is wrong or a type.
KEYWORDS_OF_OVERLOADED = {
    "sorted": ("key", "reverse"), "sort": ("key", "reverse"), "sum": ("start",),
    "round": ("number", "ndigits"), "range": (), "join": (),
}  # fmt: skip
