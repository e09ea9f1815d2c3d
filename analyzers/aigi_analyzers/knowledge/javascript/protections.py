"""Cryptography, tokens and the settings that protect a web application."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import Protections, Setting

_JWT = "{jsonwebtoken,jwt}"
_CRYPTO_JS = "{crypto-js,CryptoJS}"
_COOKIES = Patterns(
    "*.{cookie,setCookie} *{cookies,cookies()}.set express-session cookie-session session"
)

PROTECTIONS = Protections(
    tls_off=(
        Setting(names="rejectUnauthorized strictSSL", values=(False,)),
        Setting(names="NODE_TLS_REJECT_UNAUTHORIZED", values=("0", 0)),
    ),
    weak_hashes=Patterns(f"md5 sha1 {_CRYPTO_JS}.{{MD5,SHA1}}"),
    weak_ciphers=Patterns(
        f"crypto.create{{Cipher,Decipher}} {_CRYPTO_JS}.{{DES,TripleDES,RC4,mode.ECB}}"
    ),
    algorithm_choosers=Patterns("crypto.create{Hash,Cipheriv,Decipheriv}"),
    fixed_vectors={2: Patterns("crypto.createCipheriv")},
    keyed={
        0: Patterns("cookie-parser"),
        1: Patterns(
            f"{_JWT}.{{sign,verify}} crypto.create{{Hmac,Cipheriv,Decipheriv}}"
            f" {_CRYPTO_JS}.AES.{{encrypt,decrypt}}"
        ),
    },
    salted={1: Patterns("crypto.{pbkdf2,scrypt}{,Sync}")},
    token_readers=Patterns(f"{_JWT}.decode jose.decodeJwt"),
    token_verifiers=Patterns(f"{_JWT}.verify jose.jwtVerify"),
    token_checks_off=(
        Setting(names="ignoreExpiration", values=(True,)),
        Setting(names="algorithms algorithm", values=("none",), within=Patterns(f"{_JWT}.*")),
    ),
    signatures=Patterns("crypto.createHmac*"),
    cors=Patterns("cors *.enableCors"),
    cookie_setters=Patterns("*.{cookie,setCookie} *{cookies,cookies()}.set"),
    cookie_flags_off=(Setting(names="secure httpOnly", values=(False,), within=_COOKIES),),
    csrf_off=(Setting(names="csrf csrfPrevention csrfProtection checkOrigin", values=(False,)),),
    encoders=frozenset({"encode"}),
    byte_makers=Patterns("*.from"),
    zero_makers=Patterns("{,*.}Buffer.alloc"),
    slow_hashes=frozenset({"pbkdf2", "pbkdf2Sync", "scrypt", "scryptSync"}),
    cors_limits=("origin", "origins"),
    cors_origins=("origin", "origins"),
    cors_credentials=(Setting(names="credentials allowCredentials", values=(True,)),),
    http_only="httpOnly",
)
