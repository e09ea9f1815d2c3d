"""The imports of compiled languages that their layout shows to lead nowhere."""

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from aigi_analyzers.knowledge.loaders import CONFIGURES_BUILD
from aigi_analyzers.linking import Member
from aigi_analyzers.linking.file_tree import (
    UNKNOWN,
    FileTree,
    Target,
    folders_above,
    joined,
    stem_of,
)
from aigi_analyzers.memoising import Memoised
from aigi_analyzers.regexes import regex

_GO_MODULE = regex(r'(?m)^module[ \t]+"?([^\s"]+)')
_GO_REQUIRED = regex(r'(?m)^(?:require|replace)?[ \t]*+"?([^\s"]+)"?[ \t]++(?:v\d|=>)')
_NEVER_BUILT = regex(r"(?m)^// ?(?:go:|\+)build ignore")
_SEEKS_HEADER = r"(?i:(?:check|has)_(?:header|include)|find_path).*\b"
_SCHEMAS = (".proto", ".templ", ".graphql", ".graphqls", ".avsc", ".xsd", ".wsdl", ".g4", ".thrift")
_JVM_SOURCES = (".java", ".kt", ".scala", ".groovy")
_JVM_BUILDS = ("pom.xml", "build.gradle", "build.gradle.kts")
_GENERATES_CLASSES = regex(r"(?i)generat(?:or|ed)|codegen|jooq|jaxb|xjc|javacc|templating|wire")
# What annotation processors and Android's build call the classes that they write.
_GENERATED_CLASS = regex(
    r"R|BR|BuildConfig|Manifest|(?:Q|Dagger|Immutable|Auto|Hilt_|Glide)[A-Z_].*"
    r"|.*(?:_\w*|Impl|Builder|Binding|Directions|Args|Factory)"
)


class CompiledModules:
    def __init__(self, members: Sequence[Member], tree: FileTree) -> None:
        self._members, self._tree = members, tree
        self._go_module = Memoised(self._go_module_of)

    def find(self, member: Member, module: str, importer: str, *, is_file: bool) -> Target:
        """A `library` is one that the manifest, which is its `path`, does not require."""
        folder = posixpath.dirname(importer)
        match member.source.language:
            case "go" if not _NEVER_BUILT.search(member.source.text):
                return self._go_package(module, folder)
            case "java":
                return self._java_class(module)
            case "rust" if is_file:
                return self._rust_module(module.removeprefix("r#"), importer)
            case "c" | "cpp" if module.startswith(("./", "../")):
                return self._header(module, folder)
        return UNKNOWN

    def _absent(self, stem: str, *suffixes: str) -> Target:
        return Target("absent", stem) if self._tree.lacks(stem, suffixes or ("",)) else UNKNOWN

    def _go_package(self, module: str, folder: str) -> Target:
        home, own, required = self._go_module(folder)
        holders = (each for each in (own, *required) if f"{module}/".startswith(f"{each}/"))
        holder = max(holders, key=len, default="")
        if not own or holder not in ("", own):
            return UNKNOWN
        if not holder:
            is_remote = "." in module.partition("/")[0] and not module.startswith(".")
            # A workspace, or a module around this one, may supply what it does not require.
            outer = (joined(each, "go.mod") for each in folders_above(home))
            works = (joined(each, "go.work") for each in folders_above(f"{home}/_"))
            is_alone = self._tree.names.isdisjoint([*outer, *works])
            return Target("library", joined(home, "go.mod")) if is_remote and is_alone else UNKNOWN
        path = joined(home, f".{module[len(own) :]}")
        if any(each.endswith((".go", *_SCHEMAS)) for each in self._tree.children(path)):
            return UNKNOWN
        is_made = self._tree.may_hide(joined(path, "="), (".go", ".pb.go")) or (
            self._has_schemas and re.search(r"proto|pb\b|/api\b", path)
        )
        return UNKNOWN if is_made else self._absent(path)

    def _go_module_of(self, folder: str) -> tuple[str, str, tuple[str, ...]]:
        """Its folder, its path, and the paths that it requires."""
        for home in folders_above(f"{folder}/_"):
            text = self._tree.text(joined(home, "go.mod")) or ""
            if own := _GO_MODULE.search(text):
                return home, own[1], tuple(_GO_REQUIRED.findall(text))
        return "", "", ()

    def _rust_module(self, name: str, importer: str) -> Target:
        """Beside a crate's root or a `mod.rs`, and else in the folder of the importer's name."""
        folder, own = posixpath.dirname(importer), importer.removesuffix(".rs")
        stems = [joined(folder, name), joined(own, name)]
        if any(stem + end in self._tree.names for stem in stems for end in (".rs", "/mod.rs")):
            return UNKNOWN
        is_root = posixpath.basename(own) in ("main", "lib", "mod")
        found = [self._absent(each, ".rs") for each in stems]
        return UNKNOWN if UNKNOWN in found else found[not is_root]

    def _header(self, written: str, folder: str) -> Target:
        """The path is also tried from each folder on the search path, which we do not know."""
        ending = "/" + posixpath.normpath(written).rpartition("../")[2]
        if any(f"/{each}".endswith(ending) for each in self._by_stem.get(stem_of(written), ())):
            return UNKNOWN
        # The build looks for it among the system's, so it is a library's.
        sought = re.compile(_SEEKS_HEADER + re.escape(ending[1:]))
        if any(map(sought.search, self._tree.texts(CONFIGURES_BUILD))):
            return UNKNOWN
        # It may stand under an `#if` that is never true.
        return replace(self._absent(joined(folder, written)), is_certain=False)

    def _java_class(self, module: str) -> Target:
        steps = module.split(".")
        count = next((n for n, each in enumerate(steps) if each[:1].isupper()), 0)
        if not count or _GENERATED_CLASS.fullmatch(name := steps[count]):
            return UNKNOWN
        package, folder = ".".join(steps[:count]), "/" + "/".join(steps[:count])
        files = [e for e in self._by_stem.get(name, ()) if e.endswith(_JVM_SOURCES)]
        if any(f"/{posixpath.dirname(each)}".endswith(folder) for each in files):
            return UNKNOWN
        classes = self._java_packages.get(package)
        # A package that the project lacks is a library's, unless the class is in one next to it.
        is_misplaced = count > 3 and any(f"{folder.rpartition('/')[0]}/" in f"/{e}" for e in files)
        is_absent = is_misplaced if classes is None else name not in classes
        if not is_absent or self._has_unseen_classes:
            return UNKNOWN
        return self._absent(f"{folder[1:]}/{name}", ".java")

    @cached_property
    def _java_packages(self) -> dict[str, set[str]]:
        """The classes of each that is the project's own."""
        found: dict[str, set[str]] = {}
        java = [each.facts for each in self._members if each.source.language == "java"]
        # One class in a foreign package is a patch, and the rest of the package is a library's.
        roots = [".".join(each.namespace.split(".")[:2]) for each in java]
        own = max(sorted(set(roots)), key=roots.count, default="")
        for facts in (each for each, root in zip(java, roots, strict=True) if root == own):
            found.setdefault(facts.namespace, set()).update(e.name for e in facts.symbols.classes)
        return found

    @cached_property
    def _has_unseen_classes(self) -> bool:
        """A Kotlin file may hold classes of any name, and a generator may write them."""
        builds = (e for e in self._tree.names if posixpath.basename(e) in _JVM_BUILDS)
        texts = [self._tree.text(each) or "" for each in builds]
        is_mixed = any(each.endswith((".kt", ".scala", ".aidl")) for each in self._tree.names)
        return (
            not texts or is_mixed or self._has_schemas or any(map(_GENERATES_CLASSES.search, texts))
        )

    @cached_property
    def _has_schemas(self) -> bool:
        return any(each.endswith(_SCHEMAS) for each in self._tree.names)

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self._tree.names:
            found.setdefault(stem_of(name), []).append(name)
        return found
