"""What each file is for. A path or a name is never enough: production must not use it."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from aigi_analyzers.knowledge import layouts
from aigi_analyzers.knowledge.layouts import FileRole
from aigi_analyzers.linking import Edges, Member, Place, naming_of
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Dependency, FileFacts
from aigi_analyzers.semantic.cycles import reachable

_TEST_PATH = regex(
    r"(?:^|/)(?:tests?|__tests__|specs?|e2e)/|(?:^|/)(?:test_[^/]*|tests?\.\w+|conftest\.py)$"
    r"|[._-](?:tests?|spec|unittest)\.\w+$|[a-z\d](?:Tests?|IT)(?:\.\w+$|/)|[./]Tests?/|\.bats$"
)
_HEADER = 300


class Roles(Struct, frozen=True):
    test_sources: frozenset[int]
    test_units: frozenset[Place]
    testers: frozenset[int]
    """The sources that have tests, or that check the program's code as they load."""


def roles_of(members: Sequence[Member], edges: Edges) -> Roles:
    candidates = _test_files(members, edges)
    used = _used_by([each for index, each in enumerate(members) if index not in candidates])
    units = {
        (index, number)
        for index, member in enumerate(members)
        for number in (
            _serving_tests(member.facts) if index in candidates else _own_tests(member.facts, used)
        )
    }
    testers = {index for index, _ in units}
    testers.update(i for i in range(len(members)) if _checks_program(members, i, edges[i]))
    return Roles(frozenset(candidates), frozenset(units), frozenset(testers))


def file_roles(members: Sequence[Member], edges: Edges, paths: Sequence[str]) -> list[FileRole]:
    """`paths` are from the project's root. Whatever production code imports is production code."""
    tested = {to for i, m in enumerate(members) if m.facts.checks for _, to in edges[i]}
    roles = [_claimed(members[i], path, i in tested) for i, path in enumerate(paths)]
    aside = {index for index, role in enumerate(roles) if role not in ("source", "scaffold")}
    production = [i for i, m in enumerate(members) if i not in aside and not is_test_file(m)]
    used = aside - _unused(set(aside), production, members, edges)
    return ["source" if index in used else role for index, role in enumerate(roles)]


def build_plugins(members: Sequence[Member], edges: Edges, paths: Sequence[str]) -> set[int]:
    """The files that are imported only by a build tool's configuration, at any remove."""

    def imported_by(index: int) -> list[int]:
        return [to for _, to in edges[index] if not layouts.BACK_END.search(paths[to])]

    configuration = {n for n, path in enumerate(paths) if layouts.BUILD_CONFIGURATION.search(path)}
    loaded = set(reachable(configuration, imported_by))
    others = (index for index in range(len(members)) if index not in loaded)
    production = [index for index in others if not is_test_file(members[index])]
    return _unused(loaded - configuration, production, members, edges)


def may_be_aside(member: Member, path: str) -> bool:
    """Whether it is production code only if such code imports it."""
    return is_test_file(member) or _claimed(member, path, False) not in ("source", "scaffold")


def _claimed(member: Member, path: str, is_used_by_tests: bool) -> FileRole:
    imported = [each.module for each in member.facts.dependencies]
    role = layouts.role_by_path(path)
    if member.source.context is not None and member.facts.units:
        # An answer is all there to be judged, and names its own blocks.
        serves_tests = is_used_by_tests or layouts.TEST_SET_UP.search(path)
        return role if role == "test support" and serves_tests else "source"
    if role == "source" and layouts.GENERATED_CLIENT.search(path):
        return "scaffold" if "generated" in member.source.text[:_HEADER].lower() else role
    if role == "scaffold" and not any(map(layouts.KIT_IMPORTS.match, imported)):
        return "source"
    defines_steps = "step" in path.lower() and any(map(layouts.STEP_LIBRARIES.match, imported))
    return "test support" if defines_steps else role


def _test_files(members: Sequence[Member], edges: Edges) -> set[int]:
    candidates = {index for index, member in enumerate(members) if is_test_file(member)}
    production = [index for index in range(len(members)) if index not in candidates]
    return _unused(candidates, production, members, edges)


def _unused(
    candidates: set[int], production: list[int], members: Sequence[Member], edges: Edges
) -> set[int]:
    for importer in production if candidates else ():
        # Compiled code may declare a module of tests, and depends on it only by using a name.
        by_name = naming_of(members[importer].source.language).types_are_declared
        imported = {t for by, t in edges[importer] if by.members or not by_name} & candidates
        candidates -= imported
        production += sorted(imported)
    return candidates


def _used_by(production: list[Member]) -> set[str]:
    working = [(m, unit) for m in production for unit in m.facts.units[1:] if not unit.is_test]
    used = set[str]().union(*[unit.mentions for _, unit in working])
    # Where modules are flattened, a test may be named after the function that it tests.
    return used - {unit.name for member, unit in working if member.is_packaged}


def _checks_program(
    members: Sequence[Member], index: int, edges: list[tuple[Dependency, int]]
) -> bool:
    """A file may assert that its own tables agree, which tests no function."""
    facts = members[index].facts
    if not facts.checks or members[index].source.context is not None:
        return bool(facts.checks)
    names = {name for unit in facts.units for name in (unit.name, unit.owner)}
    for dependency, target in edges:
        names.update(dependency.members or members[target].facts.defines)
    return any(check.unit or not check.subjects.isdisjoint(names) for check in facts.checks)


def is_test_file(member: Member) -> bool:
    facts = member.facts
    if not (facts.checks or any(unit.is_test for unit in facts.units)):
        return False
    holds_logic = any(unit.substance for unit in facts.units[1:] if not unit.is_test)
    if member.source.name and _TEST_PATH.search(member.source.name):
        return True
    return not holds_logic and not facts.units[0].substance and not _tests_itself(facts)


def _tests_itself(facts: FileFacts) -> bool:
    own = {unit.name for unit in facts.units if not unit.is_test}
    return any(check.subjects & own for check in facts.checks)


def _own_tests(facts: FileFacts, used: set[str]) -> list[int]:
    return [n for n, unit in enumerate(facts.units) if unit.is_test and unit.name not in used]


def _serving_tests(facts: FileFacts) -> list[int]:
    """In a test file: the tests, the top level, and the helpers that those use."""
    by_name = _units_by_name(facts)
    found = [0, *[n for n, unit in enumerate(facts.units[1:], 1) if unit.is_test]]
    found += [n for n in by_name.pop(0, ()) if facts.units[n].name.startswith("<")]
    seen = set(found)
    for number in found:
        unit = facts.units[number]
        for name in by_name.keys() & (*unit.mentions, unit.owner or unit.name, number):
            fresh = [each for each in by_name.pop(name) if each not in seen]
            seen.update(fresh)
            found += fresh
    return found


def _units_by_name(facts: FileFacts) -> dict[str | int, list[int]]:
    """Each is filed under its name, its class's, and the number of the unit around it."""
    by_name: dict[str | int, list[int]] = defaultdict(list)
    for number, unit in enumerate(facts.units[1:], 1):
        for name in (unit.name, unit.owner, unit.parent):
            by_name[name].append(number)
    return by_name
