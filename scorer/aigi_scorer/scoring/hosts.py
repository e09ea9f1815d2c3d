"""Findings that would be true of a script on its own, and are not within its page or component."""

import re

from aigi_analyzers.results import Finding
from aigi_scorer.scoring.entries import Entry

_VUE_MACRO = re.compile(r"define[A-Z]\w*|withDefaults")
# A default for a property, which the component's user replaces.
_SVELTE_PROPERTY = re.compile(r"\s*export let ")


def is_explained_by_host(finding: Finding, entry: Entry) -> bool:
    if (host := entry.snippet.host) is None:
        return False
    if finding.rule == "undefined-name":
        return host.is_open or finding.subject in host.names or _is_compiled_in(finding, entry)
    # In a component, what stands at the top level belongs to each instance.
    if finding.rule == "global-state":
        return host.language in ("vue", "svelte")
    if finding.rule == "stub" and host.language == "svelte":
        return bool(_SVELTE_PROPERTY.match(entry.snippet.text.split("\n")[finding.line - 1]))
    return False


def _is_compiled_in(finding: Finding, entry: Entry) -> bool:
    """A component that imports nothing from Vue has its names imported for it, as Nuxt does."""
    if not (entry.snippet.host and entry.snippet.host.language == "vue" and entry.facts):
        return False
    imports_vue = any(each.module == "vue" for each in entry.facts.dependencies)
    is_setup = entry.snippet.host.has_setup
    return bool(_VUE_MACRO.fullmatch(finding.subject)) or (is_setup and not imports_vue)
