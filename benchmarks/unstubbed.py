"""List the standard library's members that exist and that ty's stubs leave out.

uv run python benchmarks/unstubbed.py python3.11 python3.12 python3.13 \
    > analyzers/aigi_analyzers/knowledge/python/unstubbed.txt
"""

import json
import re
import subprocess
import sys
from collections import defaultdict

from aigi_analyzers.engines import EngineError, ty

LACK = re.compile("Module `(.+?)` has no member `(.+?)`")
SURVEY = """
import importlib, json, pkgutil, sys
SKIPPED = {"antigravity", "this", "idlelib", "turtledemo", "test", "tests", "lib2to3", "encodings"}
found, pending = {}, sorted(sys.stdlib_module_names)
for name in pending:
    if any(part in SKIPPED or part[0] == "_" for part in name.split(".")):
        continue
    try:
        module = importlib.import_module(name)
    except Exception:
        continue
    inner = [each.name for each in pkgutil.iter_modules(getattr(module, "__path__", []))]
    pending += [f"{name}.{each}" for each in inner]
    # What a module imports for its own use can be read from it too.
    found[name] = [key for key in vars(module) if key[0] != "_"]
print(json.dumps(found))
"""


def main() -> None:
    members: dict[str, set[str]] = defaultdict(set)
    for python in sys.argv[1:]:
        printed = subprocess.check_output([python, "-I", "-W", "ignore", "-c", SURVEY])
        for module, names in json.loads(printed).items():
            members[module].update(names)
    texts = ["\n".join(f"from {m} import {n}" for n in names) for m, names in members.items()]
    lacking = []
    for version in (ty.OLDEST, "3.12", "3.13", ty.NEWEST):
        outcomes = ty.engine(["missing-module-member"], version).check(texts)
        said = (d.message for each in outcomes if not isinstance(each, EngineError) for d in each)
        lacking.append({pair for each in said for pair in LACK.findall(each)})
    by_module = defaultdict(list)
    for module, name in sorted(set.intersection(*lacking)):
        by_module[module].append(name)
    for module, names in by_module.items():
        print(module, *names)


if __name__ == "__main__":
    main()
