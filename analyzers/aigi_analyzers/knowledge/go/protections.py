"""Cryptography, tokens and the settings that protect a web application."""

from aigi_analyzers.knowledge.go.calls import CRYPTO, HTTP
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import Protections, Setting

_JWT = "*jwt{,-go,/v*}"
_COOKIES = Patterns(f"{HTTP}.Cookie{{,().*}} Cookie().* *sessions.Options *fiber{{,/v*}}.Cookie")

PROTECTIONS = Protections(
    tls_off=(Setting(names="InsecureSkipVerify", values=(True,)),),
    tls_bypasses=Patterns("*ssh.InsecureIgnoreHostKey"),
    weak_hashes=Patterns(f"{CRYPTO}{{md5,sha1}}.{{New,Sum}} *md4.New"),
    weak_ciphers=Patterns(f"{CRYPTO}{{des.NewCipher,des.NewTripleDESCipher,rc4.NewCipher}}"),
    fixed_vectors={
        1: Patterns(
            f"{CRYPTO}cipher.{{NewCBCEncrypter,NewCFBEncrypter,NewCTR,NewOFB,NewGCM().Seal}}"
        )
    },
    keyed={
        0: Patterns(f"*.SignedString {CRYPTO}aes.NewCipher *sessions.NewCookieStore"),
        1: Patterns(f"{CRYPTO}hmac.New"),
    },
    salted={1: Patterns("*{pbkdf2,scrypt}.Key *argon2.{Key,IDKey}")},
    token_readers=Patterns("*.ParseUnverified"),
    token_verifiers=Patterns(f"{_JWT}.Parse{{,WithClaims}}"),
    token_checks_off=(Setting(names="SkipClaimsValidation", values=(True,)),),
    signatures=Patterns(f"{CRYPTO}hmac.New().Sum"),
    cors=Patterns("*cors.{Default,AllowAll} *middleware.CORS"),
    cookie_setters=Patterns(f"{HTTP}.Cookie"),
    cookie_flags_off=(Setting(names="Secure HttpOnly HTTPOnly", values=(False,), within=_COOKIES),),
    options_are_methods=True,
    cors_origins=("AllowOrigins", "AllowedOrigins"),
    cors_open=(Setting(names="AllowAllOrigins", values=(True,)),),
    cors_credentials=(Setting(names="AllowCredentials", values=(True,)),),
    cookie_keywords=("Name", "Value"),
    http_only="HttpOnly",
    byte_makers=Patterns("bytes"),
)
