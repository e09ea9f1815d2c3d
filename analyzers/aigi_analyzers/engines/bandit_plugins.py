"""Load bandit's checks and nothing else of it.

`import bandit` also loads its command line, its formatters and every package's entry points, which
takes longer than scoring a file does.
"""

import ast
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from threading import Lock
from typing import Any

from msgspec import Struct

_Plugin = Callable[[Any], Any]
"""Takes bandit's `Context`, and gives its `Issue` or None."""
_IMPORTING = Lock()


class Bandit(Struct, frozen=True):
    plugins: Mapping[str, list[tuple[str, _Plugin]]]
    """By the kind of node that they look at, each with its code."""
    context: Callable[[dict[str, Any]], Any]
    call_name: Callable[[ast.Call, Mapping[str, str]], str]


@cache
def loaded(codes: frozenset[str]) -> Bandit:
    plugins = defaultdict(list)
    with _IMPORTING, _bare_packages():
        for plugin in (each for each in _every_plugin() if each._test_id in codes):
            for kind in plugin._checks:
                plugins[kind].append((plugin._test_id, _configured(plugin)))
        plugins["Call"].append(("B001", _of_listed_calls(codes)))
        context, utils = import_module("bandit.core.context"), import_module("bandit.core.utils")
    return Bandit(dict(plugins), context.Context, utils.get_call_name)


def _every_plugin() -> Iterator[Any]:
    for file in sorted(Path(*import_module("bandit.plugins").__path__).glob("[!_]*.py")):
        members = vars(import_module(f"bandit.plugins.{file.stem}")).values()
        yield from (each for each in members if hasattr(each, "_test_id"))


def _configured(plugin: Any) -> Any:
    if not hasattr(plugin, "_takes_config"):
        return plugin
    return partial(plugin, config=sys.modules[plugin.__module__].gen_config(plugin._takes_config))


def _of_listed_calls(codes: frozenset[str]) -> _Plugin:
    listed = import_module("bandit.blacklists.calls").gen_blacklist()["Call"]
    config = {"Call": [each for each in listed if each["id"] in codes]}
    return partial(import_module("bandit.core.blacklisting").blacklist, config=config)


@contextmanager
def _bare_packages() -> Iterator[None]:
    """Its two `__init__` files are not run. Afterwards a caller can still import it whole."""
    if "bandit" in sys.modules:
        yield
        return
    try:
        for name in ("bandit", "bandit.core"):
            if (spec := find_spec(name)) is None:
                raise ModuleNotFoundError(name)
            sys.modules[name] = module_from_spec(spec)
        for name in ("bandit.core.constants", "bandit.core.issue"):
            exported = {k: v for k, v in vars(import_module(name)).items() if k[0] != "_"}
            vars(sys.modules["bandit"]).update(exported)
        yield
    finally:
        for name in [each for each in list(sys.modules) if each.partition(".")[0] == "bandit"]:
            del sys.modules[name]
