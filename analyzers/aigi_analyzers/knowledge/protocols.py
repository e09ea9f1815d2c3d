"""Protocols that name a broken algorithm. Both ends must use it, so there is no choice to make."""

from aigi_analyzers.regexes import regex

_NAMES = regex(r"(?i)ntlm|lm_?hash|gravatar|pwned|hibp|fever|subsonic|htpasswd|digest_?auth")


def names_a_protocol(*texts: str) -> bool:
    return any(map(_NAMES.search, texts))
