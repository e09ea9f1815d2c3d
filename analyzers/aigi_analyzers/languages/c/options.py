"""Library calls that set an option. The option becomes a keyword, as in other languages."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.c.building import again, noted
from aigi_analyzers.languages.c.reader import Reader
from aigi_analyzers.languages.treesitter.expressions import dotted
from aigi_analyzers.regexes import regex

_VERIFIERS = frozenset(
    """SSL_CTX_set_verify SSL_set_verify set_verify_mode
    enable_server_certificate_verification""".split()
)
# A server need not ask its clients for a certificate.
_OF_A_SERVER = frozenset("SSL_accept TLS_server_method async_accept".split())
_FROM_THE_REQUEST = regex(r"QUERY_STRING|PATH_INFO|REQUEST_URI|HTTP_(?!PROXY)\w+")


def with_options(lower: Reader, name: str, node: m.Call, raw: Raw) -> m.Call:
    match name, node.arguments:
        case "curl_easy_setopt", [handle, m.Name(option) as key, value]:
            node.arguments = [handle, key]
            noted(node, option, value)
        case _, [_, mode, _] | [mode] if name in _VERIFIERS:
            if _OF_A_SERVER.isdisjoint(lower.called):
                noted(node, name, again(mode))
        case "getenv", [m.Literal(str(variable))] if _FROM_THE_REQUEST.fullmatch(variable):
            node.callee = dotted("std.request_variable", raw)
            node.spelling = "getenv()"
    return node
