"""A password, key or token is written in the source or its configuration."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.layouts import (
    BASE_SETTINGS,
    DEPLOYING,
    FOR_THIS_MACHINE,
    FOR_TRYING_OUT,
    LOCAL_SETTINGS,
    TRIAL,
    role_by_path,
)
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Secret
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, is_call_named, last_name, written
from aigi_analyzers.semantic.commands import commands_in, secrets_in_commands
from aigi_analyzers.semantic.credentials import (
    RANKS,
    Credential,
    Strength,
    in_source,
    is_credential_name,
    is_drawn,
    is_for_a_service,
    is_known_setting,
    is_memorable,
    is_password_name,
    known_formats,
    located,
    strength_of,
)
from aigi_analyzers.semantic.cycles import first_reached
from aigi_analyzers.semantic.options import arguments_to, fixed_text, is_for_tests, options_in
from aigi_analyzers.semantic.public_values import is_catalogue

_WITHOUT_GROUND: dict[Strength, Strength] = {"strong": "issued", "signing": "weak"}
_SHORTEST_FORMAT = 12
_MOST_PARTS = 200
_EXAMPLES = frozenset({"example", "examples", "openapi_examples"})
_OF_THE_STAGE = regex(r"(?i)prod(?!uct(?!ion))|debug|develop|(?<![a-z])(?:is_?)?dev(?![a-z])")
_LOCAL_HOST = regex(r"[\w-]*|127\.0\.0\.1|0\.0\.0\.0|host\.docker\.internal")
_FIRST_LOGIN = regex(r"(?i)(?:default|initial)_?password$")
_NOT_FOR_PRODUCTION = regex(
    r"(?i)(?:#|//).*?(?:\b(?:for|in) (?:local )?dev(?:elopment)?\b|\bdev(?:elopment)?[ -]only"
    r"|\b(?:overrid(?:e|den)|overwritten) (?:it |this )?(?:in|by)\b)"
)
_REMOTE_ADDRESS = regex(r"(?:://|@|-h ?|--host[= ])(?!127\.|0\.|host\.docker)[\w-]+\.\w")
_SETTINGS = regex(r"(?i)(?<![a-z])(?:(?:get)?env(?:iron)?|settings|config|cfg)\b")
_KEY = "pwd"
"""The name that a value is judged by where a library takes it as a key."""
_CLIENTS = ("curl", "wget", "http", "https")
_LOOKUPS = ("getenv", "get", "setdefault")
_SIGNS_OR_CONNECTS = regex(r"(?i)session|jwt|cookie|auth$|connect(?:ion)?$|pool$|createTransport$")
_SIGNS = regex(
    r"(?i)jwt|session|cookie|signing|signedstring|symmetricsecurity|HMAC\d|hmacsha\w*for|codingkey"
    r"|smtp|jsonwebtoken"
)
_SIGNING_KEY = regex(
    r"(?i)(?:jwt|session|cookie|token|auth)\w{0,10}secret(?:_?key)?$|(?:jwt|signing)_?key$"
)
_APPLICATION_KEY = regex(r"(?i)secret_?key$")
_OF_AN_ADMINISTRATOR = regex(r"(?i)admin|super_?user")
_TAKES_PASSWORD = regex(
    r"(?i)hash|compare|^(?:set|make|check|verify)_?password|^create_?(?:super)?user"
)


@rule(
    "security",
    "data_protection secure_coding_practices",
    "high",
    fix="Read it from the environment or a secret store, and revoke this value.",
    cwe=798,
)
def hardcoded_secret(code: Code) -> Iterator[Fault]:
    """A password, key or token is written in the source or its configuration.

    Everyone who can read the code or its history has the credential. Known formats are found
    under any name and in comments, and so is a value that is used as a key. Placeholders, labels,
    the names of fields and keys that are made for browsers are not secrets.

    In a whole application it blocks only if it is one of these:

    - a vendor's private token that looks live, or the password of a remote host;
    - a key that signs tokens or sessions, also as a fallback;
    - an administrator's password, or one that is hashed or compared with a visitor's;
    - a value in a committed `.env` or in production's settings, or a generated one in the
      program's own settings file;
    - a private key that shipped code holds or names, or that of a cloud service account.

    Bad (a.py):
        DATABASE = {"user": "till", "password": "quince-Ladder-2291"}
    Good (a.py):
        import os
        DATABASE = {"user": "till", "password": os.environ["TILL_PASSWORD"]}
    Bad (a.js):
        export const signingSecret = process.env.SIGNING_SECRET || "b7Qm2vLx9TfR";
    Good (a.js):
        export const signingSecret = process.env.SIGNING_SECRET;
    """
    seen: set[str] = set()
    for node, text in _long_texts(code):
        for found in known_formats(text, code.source.text):
            seen.update((text, found.value))
            is_specimen = is_catalogue(code.source.name or "") or _is_an_example(node)
            ranked = found._replace(strength="issued") if is_specimen else found
            if found.kind != "vendor token" and is_for_tests(node, code):
                ranked = found._replace(strength="stock")
            yield _fault(node, _in_the_source(ranked), code, ranked.is_live)
    for node, name, message in _given_values(code):
        text = fixed_text(node, code) or ""
        # A variable that is passed on is charged where it is given its value.
        if text not in seen and (strength := _strength(name, text, node, code)):
            seen.add(text)
            ground = _ground(name, text, node, code) if strength in _WITHOUT_GROUND else None
            strength = strength if ground else _WITHOUT_GROUND.get(strength, strength)
            yield _fault(node, Credential(0, text, message, strength), code, ground == "opens")
    for node, found in secrets_in_commands(code):
        yield _fault(node, found, code, found.is_live and _logs_in(node, code))
    yield from _in_comments(code, {each[:_SHORTEST_FORMAT] for each in seen})


def _strength(name: str, text: str, node: m.Node, code: Code) -> Strength | None:
    strength = strength_of(name, text, code.source.text)
    if strength is None or (is_memorable(text) and is_catalogue(code.source.name or "")):
        return None
    if _is_an_example(node) or is_for_tests(node, code):
        return "stock"
    is_default = strength == "weak" and is_for_a_service(name) and text in code.fact(_accounts)
    return "stock" if is_default else in_source(strength, name, text)


def _ground(name: str, text: str, node: m.Node, code: Code) -> Literal["opens", "is set"] | None:
    """What shows that a value is in force. In a survey, the code must show what it opens."""
    path = code.source.name or ""
    if _is_required_in_production(name, node, code):
        return None
    if _group_of(node) in code.fact(_with_remote_host) and not _APPLICATION_KEY.fullmatch(name):
        return "opens"
    # What stands in for a setting is in force wherever that setting is forgotten.
    is_set = _is_fallback(node) or (is_known_setting(name) and not BASE_SETTINGS.search(path))
    if _is_a_stand_in(name, text, node, code) or not (is_set or _is_taken(name, text, node, code)):
        return None
    is_deployed = DEPLOYING.search(path)
    is_tool = role_by_path(path) == "tooling" and not is_deployed
    if is_tool or FOR_THIS_MACHINE.search(path.rpartition("/")[2]):
        return "is set"
    opens = is_deployed or _signs(name, text, node, code) or _admits(name, node, code)
    return "opens" if opens else "is set"


def _signs(name: str, text: str, node: m.Node, code: Code) -> bool:
    """A module's `SECRET_KEY` that nothing here uses is a default, which deployments replace."""
    if _SIGNING_KEY.search(name):
        return True
    is_of_django = (code.source.name or "").endswith("settings.py") and is_drawn(text)
    if is_of_django and _APPLICATION_KEY.fullmatch(name):
        # The one that Django starts a project with says that it is insecure.
        return "insecure" not in text and not _is_fallback(node)
    takers = [code.fact(_keys).get(text, "")]
    takers += (last_name(e.callee) for e in node.enclosing(m.Call))
    match code.flow.statement_of(node):
        case m.Assign([m.Member() | m.Index()]) if _APPLICATION_KEY.fullmatch(name):
            return True
    return any(map(_SIGNS.search, takers))


def _text_of(key: m.Node, code: Code) -> str | None:
    """Also the default of a setting."""
    value = code.names.value(key)
    is_looked_up = is_call_named(value, _LOOKUPS)
    return fixed_text(value.children[-1] if is_looked_up else _fallback(value), code)


def _admits(name: str, node: m.Node, code: Code) -> bool:
    """It becomes an account's password, or is checked as one."""
    if not is_password_name(name) or is_for_a_service(name):
        return False
    given = node.parent if node.parent and _is_fallback(node) else node
    holder = code.names.holder_of(given)
    uses = [each.parent for each in (given, *(code.uses(holder) if holder else ()))]
    return bool(_OF_AN_ADMINISTRATOR.search(name)) or any(
        isinstance(each, m.Compare)
        or (isinstance(each, m.Call) and _TAKES_PASSWORD.search(last_name(each.callee)))
        for each in uses
    )


def _logs_in(call: m.Node, code: Code) -> bool:
    """To a remote host. Another command only sets it, for something that it starts."""
    command = code.fact(commands_in)[call]
    is_login = command.match(code.knowledge.commands.passwords) or command.program in _CLIENTS
    return bool(is_login and _REMOTE_ADDRESS.search(command.line))


def _is_an_example(node: m.Node) -> bool:
    return any(last_name(each.key) in _EXAMPLES for each in node.enclosing(m.Entry))


def _is_required_in_production(name: str, node: m.Node, code: Code) -> bool:
    around = code.module.subtree(node.parent or node)[:_MOST_PARTS]
    settings = {name, *filter(is_credential_name, map(_word, around))}
    return not settings.isdisjoint(code.fact(_required_in_production))


def _is_a_stand_in(name: str, text: str, node: m.Node, code: Code) -> bool:
    """Its place, name or comment, or a file that is loaded later, shows that it is only a start."""
    path = code.source.name or ""
    is_account = not is_drawn(text) or name.lower().endswith(("password", "otp_secret"))
    if TRIAL.search(path) or is_catalogue(path) or (is_account and FOR_TRYING_OUT.search(path)):
        return True
    if _is_fallback(node):
        return _FIRST_LOGIN.search(name) is not None
    above, own = ["", *code.source.text.split("\n", node.line)][node.line - 1 : node.line + 1]
    if _NOT_FOR_PRODUCTION.match(above.lstrip()[:200]) or _NOT_FOR_PRODUCTION.search(own[:200]):
        return True
    return node.unit.parent is None and node.order < code.fact(_local_settings_loaded)


def _local_settings_loaded(code: Code) -> int:
    """Where the last such file is named, in the order of the nodes."""
    named = [(each.order, each.module) for each in code.module.every(m.Import)]
    named += ((each.order, text) for each, text in _long_texts(code) if text.endswith(".py"))
    return max((order for order, name in named if LOCAL_SETTINGS.search(name)), default=0)


def _is_taken(name: str, text: str, node: m.Node, code: Code) -> bool:
    """Something is signed with it, a visitor's password is compared with it, or it logs in."""
    if name == _KEY or text in code.fact(_keys) or isinstance(node.parent, m.Compare):
        return True
    group = _group_of(node)
    call = group.parent if isinstance(group, m.Collection) else group
    is_taken = isinstance(call, m.Call) and _SIGNS_OR_CONNECTS.search(last_name(call.callee))
    return bool(is_taken) and (is_drawn(text) or name == "secret")


def _keys(code: Code) -> dict[str | None, str]:
    """Each fixed key, with the calls that take it."""
    found: dict[str | None, str] = defaultdict(str)
    for call, key in arguments_to(code.knowledge.security.protections.keyed, "key password", code):
        found[_text_of(key, code)] += f" {code.called(call)}"
    return found


def _group_of(value: m.Node) -> m.Node | None:
    """The call, object or block of which it is one setting."""
    setting = next(value.enclosing(m.Entry, m.Assign), value)
    group = setting.parent
    is_login = group and isinstance(group.parent, m.Entry) and last_name(group.parent.key) == "auth"
    return _group_of(group) if group and is_login else group


def _is_fallback(node: m.Node) -> bool:
    parent = node.parent
    return is_call_named(parent, _LOOKUPS) or isinstance(parent, m.Logical)


def _word(node: m.Node) -> str:
    return str(node.value) if isinstance(node, m.Literal) else last_name(node)


def _required_in_production(code: Code) -> set[str]:
    """The names in those tests of the stage that stop the program."""
    exits = (each for each in code.module.every(m.Call) if last_name(each.callee) == "exit")
    found: set[str] = set()
    for stop in (*code.module.every(m.Throw), *exits):
        tests = (each.test for each in stop.enclosing(m.Branch))
        words = {_word(e) for e in code.module.subtrees(tests, _MOST_PARTS)}
        if any(map(_OF_THE_STAGE.search, words)):
            found |= words
    return found


def _with_remote_host(code: Code) -> set[m.Node | None]:
    options = code.fact(options_in)
    named = (name for name in options if name.lower().endswith(("host", "hostname", "server")))
    hosts = (value for name in named for _, value in options[name])
    return {_group_of(e) for e in hosts if not _LOCAL_HOST.fullmatch(code.names.text(e) or "")}


def _accounts(code: Code) -> set[str | None]:
    """A database that is started for one program has its name for user and password alike."""
    options = code.fact(options_in)
    named = (name for name in options if name.lower().endswith(("user", "username")))
    return {code.names.text(_fallback(value)) for name in named for _, value in options[name]}


def _given_values(code: Code) -> Iterator[tuple[m.Node, str, str]]:
    """What stands where a credential would, with a name to judge it by, and a message."""
    for name, value in _named_values(code):
        yield value, name, f"`{name[:60]}` is given a fixed value in the source"
    for call, key in arguments_to(code.knowledge.security.protections.keyed, "key password", code):
        yield _fallback(key), _KEY, f"`{written(call)}` is given a fixed key"


def _in_comments(code: Code, seen: set[str]) -> Iterator[Fault]:
    """And in docstrings. A URL or a header there is nearly always an example."""
    text = code.source.text
    unseen = (each for each in known_formats(text) if each.value[:_SHORTEST_FORMAT] not in seen)
    for found, secret in located((each for each in unseen if each.kind != "other"), text):
        message, rank = _in_the_source(found).message, RANKS[found.strength]
        fault = Fault(code.module.root, message, *rank, secrets=(secret,), is_evident=found.is_live)
        yield replace(fault, line=secret.lines[0])


def _in_the_source(found: Credential) -> Credential:
    return found._replace(message=f"{found.message} is written in the source")


def _long_texts(code: Code) -> list[tuple[m.Node, str]]:
    texts: list[tuple[m.Node, object]] = [(n, n.value) for n in code.module.every(m.Literal)]
    texts += ((each, code.names.text(each)) for each in code.module.every(m.Template))
    return [(n, text) for n, text in texts if type(text) is str and len(text) >= _SHORTEST_FORMAT]


def _fault(node: m.Node, found: Credential, code: Code, is_evident: bool) -> Fault:
    secrets = (Secret(found.value, found.kind, _lines_of(node, code)),)
    return Fault(
        node, found.message, *RANKS[found.strength], secrets=secrets, is_evident=is_evident
    )


def _lines_of(node: m.Node, code: Code) -> tuple[int, ...]:
    """A value may be put together from variables that are set elsewhere."""

    def pieces(part: m.Node) -> list[m.Node]:
        values = dict.fromkeys(map(code.names.value, code.module.every_in(part, m.Name)))
        return [each for each in values if code.names.text(each) is not None]

    parts = first_reached([node], pieces, _MOST_PARTS)
    return tuple(sorted({n for part in parts for n in range(part.line, part.end_line + 1)}))


def _fallback(value: m.Node) -> m.Node:
    return value.operands[-1] if isinstance(value, m.Logical) else value


def _named_values(code: Code) -> list[tuple[str, m.Node]]:
    named = (*_options(code), *_defaults(code))
    found = [(name, value) for name, value in named if is_credential_name(name)]
    for test in code.module.every(m.Compare):
        match test.operators, test.operands:
            case ("==" | "!=",), [key, m.Literal() as value] if is_password_name(last_name(key)):
                # A setting is compared with its default, to warn of that.
                if not _SETTINGS.search(code.names.qualified(code.names.value(key))):
                    found.append((last_name(key), value))
    return sorted(found, key=lambda each: each[1].order)


def _options(code: Code) -> Iterator[tuple[str, m.Node]]:
    options = code.fact(options_in)
    for name in filter(is_credential_name, options):
        yield from ((name, _fallback(value)) for _, value in options[name])


def _defaults(code: Code) -> Iterator[tuple[str, m.Node]]:
    """Of parameters, and of settings that are looked up by name."""
    yield from ((last_name(each.target), each.value) for each in code.module.every(m.Default))
    for unit in (each for each in code.module.units if each.defaults):
        for parameter, value in zip(unit.parameters[::-1], unit.defaults[::-1], strict=False):
            yield last_name(parameter.target), value
    for call in code.module.every(m.Call):
        match call.arguments:
            case [m.Literal(str(name)), value] if last_name(call.callee) in _LOOKUPS:
                yield name, value
