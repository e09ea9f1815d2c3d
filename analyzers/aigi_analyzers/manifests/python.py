"""Python's manifests and lock files. `setup.py` is parsed, and never run."""

import json
import posixpath
import re
import warnings
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from aigi_analyzers.manifests import MALFORMED, Lock, Manifest, strings_in, table_at, toml_in
from aigi_analyzers.regexes import regex

_REQUIREMENT = regex(r"\s*([A-Za-z0-9][\w.-]*+)\s*+((?:[\[(<>=~!@;,\\]|--|\d).*|)$")
_INCLUDE = regex(r"\s*(?:-r|--requirement)[\s=]*+(\S+)")
_LOCATION = regex(r"\s*(?:(?:-e|--editable)[\s=]*+)?((?:[\w+]++:\S|[./]|\w++/)\S*)")
_COMMENT = regex(r"(?:^|\s)#.*")
_LISTS = regex(r"(?i)(?:^|/)(?:[^/]*(?:requirements|reqs)[^/]*|requirements/.*)\.\w+$")
_FOR_TOOLS = regex(r"(?i)dev|test|doc|lint|ci\b|build|tool|typ|extra|optional|constraint")
_CONDA = regex(r"(?:environment|conda)[\w.-]*\.ya?ml$")
_COMMANDS = regex(
    r"(?i).*(?:docker|container)file.*|makefile|justfile|tox\.ini|noxfile\.py"
    r"|readme.*|.*\.(?:sh|bat|ps1|ipynb)|\.gitlab-ci\.yml"
)
_WORKFLOW = regex(r"(?i)(?:.*/)?workflows/[^/]*\.ya?ml")
_INSTALL = regex(
    r"\b(?:pip[\d.]*|conda|mamba|uv)[\"', ]++(?:-\S++ )*+(?:install|add)\b((?:\\\n|[^\n&|;#`])*+)"
)
_SYSTEM_PACKAGE = regex(r"\bpy(?:thon)?3-([a-z][\w.-]*+)")
_SCRIPT_METADATA = regex(r"(?m)^# /// script\n((?:#(?: .*)?\n)+?)# ///$")
_LOCKS = regex(r"(?:(?:uv|poetry|pdm|Pipfile|pixi)\.lock|pylock(?:\.[^.]+)?\.toml)$")
_DESCRIBING = frozenset(
    """name keywords description author maintainer license platforms project_urls packages
    py_modules package_dir package_data scripts entry_points cmdclass options test_suite""".split()
)


def canonical(distribution: str) -> str:
    return re.sub(r"[-_.]+", "-", distribution).lower()


def is_manifest(name: str) -> bool:
    return _reader_of(name) is not None


def describes_project(name: str, text_of: Callable[[str], str | None]) -> bool:
    """Many a `setup.py` is a module like any other."""
    if name.rpartition("/")[2] != "setup.py":
        return is_manifest(name)
    return re.search(r"\b(?:setuptools|distutils|skbuild)\b", text_of(name) or "") is not None


def has_commands(name: str) -> bool:
    """Whether a file may say `pip install`."""
    return bool(_COMMANDS.fullmatch(name.rpartition("/")[2]) or _WORKFLOW.fullmatch(name))


def is_lock(name: str) -> bool:
    return _LOCKS.match(posixpath.basename(name)) is not None


def manifest_in(text: str, name: str) -> Manifest:
    """A file of any other name is one that a manifest includes."""
    read = _reader_of(name) or _requirements
    try:
        found = read(text)
    except MALFORMED:
        return Manifest(is_readable=False)
    is_for_tools = read in (_requirements, _conda) and _FOR_TOOLS.search(posixpath.basename(name))
    return replace(found, is_complete=False) if is_for_tools else found


def installed_by(text: str) -> Manifest:
    """What the commands in a Dockerfile, a script or a notebook install."""
    commands = (each.replace("\\n", " ") for each in _INSTALL.findall(text))
    words = [word for each in commands for word in re.findall(r"[^\s\"'\\]+", each)]
    return replace(_listed([*words, *_SYSTEM_PACKAGE.findall(text)]), includes=())


def script_metadata(text: str) -> Manifest | None:
    """A script's own list of dependencies, as in PEP 723."""
    if "# /// script" not in text or not (block := _SCRIPT_METADATA.search(text)):
        return None
    try:
        table = toml_in(re.sub(r"(?m)^# ?", "", block[1]))
    except MALFORMED:
        return Manifest(is_readable=False)
    return replace(_listed(strings_in(table.get("dependencies"))), is_complete=True)


def lock_in(text: str, name: str) -> Lock | None:
    """None if it cannot be read."""
    try:
        if name.endswith("Pipfile.lock"):
            groups = (each for key, each in json.loads(text).items() if key != "_meta")
            return Lock(frozenset(canonical(each) for group in groups for each in group))
        if name.endswith("pixi.lock"):
            return Lock(frozenset(map(canonical, re.findall(r"/([\w.-]+?)-\d[^/\n]*\n", text))))
        # Most of a lock file is hashes, which are slow to parse.
        document = toml_in(re.sub(r"(?m)^ +\{ ?(?:url|file) = .*\},?\n", "", text))
        entries = document.get("package", document.get("packages", []))
        return Lock(
            frozenset(canonical(each["name"]) for each in entries),
            frozenset(name for each in entries for name in _needs(each)),
        )
    except MALFORMED:
        return None


def _needs(locked: dict[str, object]) -> Iterable[str]:
    if not {"editable", "virtual"}.isdisjoint(table_at(locked, "source")):
        return ()
    needs = locked.get("dependencies")
    extras = strings_in(locked.get("optional-dependencies"))
    return _listed([*(needs if isinstance(needs, dict) else strings_in(needs)), *extras]).packages


def _reader_of(name: str) -> Callable[[str], Manifest] | None:
    file = name.rpartition("/")[2]
    if file.lower().endswith((".txt", ".in", ".pip")) and _LISTS.search(name):
        return _requirements
    return _conda if _CONDA.match(file) else _READERS.get(file)


def _listed(lines: Iterable[str]) -> Manifest:
    packages: dict[str, str] = {}
    includes = []
    for line in (_COMMENT.sub("", each).rstrip() for each in lines):
        if found := _INCLUDE.match(line):
            includes.append(found[1].replace("\\", "/"))
        elif found := _LOCATION.match(line):
            packages.setdefault(_named_by(found[1]), "")
        elif found := _REQUIREMENT.match(line):
            name = canonical(found[1])
            packages[name] = f"{packages.get(name, '')} {found[2]}".strip()
    packages.pop("", None)
    return Manifest(packages=packages, includes=tuple(includes))


def _named_by(location: str) -> str:
    """A URL or a path mostly ends in the name of what it holds."""
    if egg := re.search(r"[#&](?:egg|subdirectory)=(?:[\w-]*+/)*+([\w.-]+)", location):
        return canonical(egg[1])
    path = re.split(r"/archive/|/zipball/|/tarball/|\.git\b(?!\.)|[#?\[]", location)[0].rstrip("/")
    file = posixpath.basename(path).partition("@")[0]
    return canonical(re.split(r"-\d|\.(?:zip|tar|whl)", file)[0]).strip("-")


def _requirements(text: str) -> Manifest:
    found = _listed(text.split("\n"))
    # An empty file is a placeholder, and `.` leaves the list to another manifest.
    return replace(found, is_complete=bool(found.packages or found.includes))


def _pyproject(text: str) -> Manifest:
    document = toml_in(text)
    project, tool = table_at(document, "project"), table_at(document, "tool")
    poetry, hatch = table_at(tool, "poetry"), table_at(tool, "hatch")
    environments = table_at(hatch, "envs").values()
    lists = [
        project.get("dependencies"),
        project.get("optional-dependencies"),
        document.get("dependency-groups"),
        table_at(document, "build-system").get("requires"),
        table_at(tool, "flit", "metadata").get("requires"),
        *(table_at(tool, each).get("dev-dependencies") for each in ("uv", "pdm", "rye")),
        *(e.get(key) for e in environments for key in ("dependencies", "extra-dependencies")),
    ]
    holders = [poetry, *table_at(poetry, "group").values(), *_pixi_holders(table_at(tool, "pixi"))]
    dynamic = table_at(tool, "setuptools", "dynamic")
    files = strings_in(
        [
            dynamic.get("dependencies"),
            dynamic.get("optional-dependencies"),
            table_at(hatch, "metadata", "hooks", "requirements_txt"),
        ]
    )
    is_dynamic = "dependencies" in project.get("dynamic", ())
    groups = table_at(document, "dependency-groups")
    is_listed = not is_dynamic if project else not all(map(_FOR_TOOLS.search, groups))
    return Manifest(
        packages={**_listed(strings_in(lists)).packages, **_keyed(holders)},
        name=canonical(project.get("name") or poetry.get("name") or ""),
        includes=tuple(files),
        is_complete=bool(files or "dependencies" in poetry or is_listed),
    )


def _pixi_holders(pixi: dict[str, object]) -> list[object]:
    return [pixi, *table_at(pixi, "feature").values(), *table_at(pixi, "target").values()]


def _keyed(holders: Iterable[object]) -> dict[str, str]:
    """From tables in which each package is a key."""
    groups = ("dependencies", "dev-dependencies", "pypi-dependencies")
    entries = (
        each for holder in holders for key in groups for each in table_at(holder, key).items()
    )
    return {canonical(name): " ".join(strings_in(wanted)) for name, wanted in entries}


def _pixi(text: str) -> Manifest:
    return Manifest(packages=_keyed(_pixi_holders(toml_in(text))), is_complete=True)


def _pipfile(text: str) -> Manifest:
    groups = (v for k, v in toml_in(text).items() if k not in ("scripts", "requires"))
    return Manifest(packages=_keyed({"dependencies": each} for each in groups), is_complete=True)


def _setup_cfg(text: str) -> Manifest:
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except configparser.Error:
        return Manifest(is_readable=False)
    needs = parser.get("options", "install_requires", fallback="")
    extras = "options.extras_require"
    values = [needs, parser.get("options", "tests_require", fallback="")]
    values += parser[extras].values() if extras in parser else ()
    files = (e for value in values if value.startswith("file:") for e in value[5:].split(","))
    return Manifest(
        packages=_listed(line for each in values for line in re.split("[\n;]", each)).packages,
        name=canonical(parser.get("metadata", "name", fallback="")),
        includes=tuple(each.strip() for each in files),
        is_complete=bool(needs),
    )


def _setup_py(text: str) -> Manifest:
    import ast

    with warnings.catch_warnings(action="ignore"):
        nodes = list(ast.walk(ast.parse(text)))
    given = {each.arg: each.value for each in nodes if isinstance(each, ast.keyword)}
    held = {
        target.id: each.value
        for each in nodes
        if isinstance(each, ast.Assign)
        for target in each.targets
        if isinstance(target, ast.Name)
    }
    needs, name = given.get("install_requires"), given.get("name")
    needs = held.get(needs.id, needs) if isinstance(needs, ast.Name) else needs
    # Lists are joined and added to in many ways, so any string but a description may be one.
    prose = {part for key in _DESCRIBING.intersection(given) for part in ast.walk(given[key])}
    constants = (e.value for e in nodes if isinstance(e, ast.Constant) and e not in prose)
    lines = [line for each in constants if isinstance(each, str) for line in each.split("\n")]
    files = tuple(each for each in lines if _LISTS.search(each))
    is_written_out = isinstance(needs, (ast.List, ast.Tuple))
    return Manifest(
        packages=_listed(lines).packages,
        name=canonical(str(name.value)) if isinstance(name, ast.Constant) else "",
        includes=files,
        is_complete=is_written_out,
        is_readable=needs is None or is_written_out or bool(files),
    )


def _conda(text: str) -> Manifest:
    """Its lists hold nothing but packages and channels, so the items need no parser."""
    items = re.findall(r"(?m)(?:^[ \t]*+- |[\[,])[ \t]*+[\"']?(?:[\w-]++::)?([^\n\"',\]]+)", text)
    return replace(_listed(items), is_complete=bool(re.search(r"(?m)^dependencies:", text)))


_READERS: dict[str, Callable[[str], Manifest]] = {
    "pyproject.toml": _pyproject,
    "setup.cfg": _setup_cfg,
    "setup.py": _setup_py,
    "Pipfile": _pipfile,
    "pixi.toml": _pixi,
}
