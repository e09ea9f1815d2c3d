"""Cryptography, tokens and the settings that protect a web application."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import Protections, Setting

PROTECTIONS = Protections(
    tls_off=(
        Setting(
            names="danger_accept_invalid_certs danger_accept_invalid_hostnames", values=(True,)
        ),
    ),
    tls_bypasses=Patterns("{,*.}SslVerifyMode.NONE"),
    weak_hashes=Patterns("md5.compute {,*.}{Md5,Md4,Sha1}{,.digest} {,*.}MessageDigest.{md5,sha1}"),
    weak_ciphers=Patterns(
        "{des,rc4,blowfish}.{Des,TdesEde3,Rc4,Blowfish}{,.*} ecb.{En,De}cryptor{,.*}"
        " {,*.}Cipher.{des_*,rc4,aes_*_ecb}"
    ),
    fixed_vectors={0: Patterns("{,*.}Nonce.from_slice")},
    keyed={
        0: Patterns(
            "{,*.}{En,De}codingKey.from_secret *{Hmac,Aes,ChaCha}*.new_from_slice"
            " {,*.}Key.{from,from_slice}"
        )
    },
    salted={1: Patterns("{,*.}pbkdf2_hmac *.hash_password_into argon2.hash_encoded")},
    token_readers=Patterns(
        "{,*.}{dangerous_insecure_decode,insecure_decode} *.insecure_disable_signature_validation"
    ),
    token_checks_off=(Setting(names="validate_exp", values=(False,)),),
    cors=Patterns("{,*.}{CorsLayer,Cors}.{permissive,very_permissive} *.allow_any_origin"),
    signatures=Patterns("*{Hmac,hmac}*.{finalize*,sign}"),
    cookie_flags_off=(
        Setting(
            names="secure http_only set_secure set_http_only cookie_secure with_secure",
            values=(False,),
            within=Patterns("*{Cookie,cookie,Session}*"),
        ),
    ),
    options_are_methods=True,
    byte_makers=Patterns("*.from"),
    slow_hashes=frozenset({"pbkdf2_hmac", "pbkdf2", "scrypt"}),
    cors_credentials=(Setting(names="allow_credentials supports_credentials", values=(True,)),),
)
