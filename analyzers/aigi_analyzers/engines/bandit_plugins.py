"""Load bandit's own checks, and none of its command.

`import bandit` takes longer than scoring a file does, and runs any plugin that another package
registers. So its modules are loaded into a table of our own, without its `__init__` files.
"""

import builtins
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

Check = Callable[[Any], Any]
"""Takes bandit's `Context`, and gives its `Issue` or None."""


class Bandit:
    def __init__(self, codes: frozenset[str]) -> None:
        modules = _Modules()
        self.context_of = modules["bandit.core.context"].Context
        self.call_name = modules["bandit.core.utils"].get_call_name
        self.checks: dict[str, list[tuple[str, Check]]] = {}
        """By the kind of node that they look at, each with its code."""
        for kind, code, check in _checks(modules, codes):
            self.checks.setdefault(kind, []).append((code, check))


@cache
def bandit_with(codes: frozenset[str]) -> Bandit:
    return Bandit(codes)


class _Modules(dict[str, ModuleType]):
    """Apart from `sys.modules`, so a program that uses bandit itself still gets all of it."""

    def __init__(self) -> None:
        spec = find_spec("bandit")
        if spec is None or spec.origin is None:
            raise ModuleNotFoundError("bandit is not installed")
        self.folder = Path(spec.origin).parent
        self._builtins = {**vars(builtins), "__import__": self._import}
        for name in ("bandit.core.constants", "bandit.core.issue"):
            public = {key: each for key, each in vars(self[name]).items() if key[0] != "_"}
            vars(self["bandit"]).update(public)

    def __missing__(self, name: str) -> ModuleType:
        path = self.folder.joinpath(*name.split(".")[1:])
        spec = None if path.is_dir() else spec_from_file_location(name, f"{path}.py")
        self[name] = module = module_from_spec(spec) if spec else ModuleType(name)
        if spec and spec.loader:
            vars(module)["__builtins__"] = self._builtins
            spec.loader.exec_module(module)
        return module

    def _import(
        self, name: str, outer: Any = None, inner: Any = None, members: Sequence[str] = (), *_: int
    ) -> ModuleType:
        if name.partition(".")[0] != "bandit":
            return __import__(name, outer, inner, members)
        module = self[name]
        for member in members or ():
            if not hasattr(module, member):
                setattr(module, member, self[f"{name}.{member}"])
        return module if members else self["bandit"]


def _checks(modules: _Modules, codes: frozenset[str]) -> Iterator[tuple[str, str, Check]]:
    for path in sorted((modules.folder / "plugins").glob("[!_]*.py")):
        module = modules[f"bandit.plugins.{path.stem}"]
        for plugin in vars(module).values():
            if (code := getattr(plugin, "_test_id", "")) in codes:
                yield from ((kind, code, _configured(plugin, module)) for kind in plugin._checks)
    calls = modules["bandit.blacklists.calls"].gen_blacklist()["Call"]
    listed = {"Call": [each for each in calls if each["id"] in codes]}
    yield "Call", "B001", partial(modules["bandit.core.blacklisting"].blacklist, config=listed)


def _configured(plugin: Any, module: ModuleType) -> Check:
    name = getattr(plugin, "_takes_config", None)
    return partial(plugin, config=module.gen_config(name)) if name else plugin
