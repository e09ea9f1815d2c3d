"""Cryptography, tokens and the settings that protect a web application."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import Protections, Setting

_JWT = "{jwt,jose.jwt}"
_PYCRYPTO = "Crypto{,dome}.Cipher"

PROTECTIONS = Protections(
    tls_off=(
        Setting(names="verify_ssl verify_certs ssl_verify check_hostname", values=(False,)),
        Setting(
            names="verify ssl",
            values=(False,),
            within=Patterns(
                "*{requests,httpx,aiohttp,boto3,ession,lient}* *.{get,post,put,request}"
            ),
        ),
        Setting(names="verify_mode cert_reqs", values=("CERT_NONE",)),
    ),
    entities_on=(Setting(names="resolve_entities", values=(True,)),),
    entities_off=(Setting(names="resolve_entities", values=(False, "internal")),),
    tls_bypasses=Patterns("ssl._create_unverified_context"),
    weak_hashes=Patterns(
        "hashlib.{md5,sha1} *.hashes.{MD5,SHA1} Crypto{,dome}.Hash.{MD5,SHA1}.new"
    ),
    weak_ciphers=Patterns(
        f"{_PYCRYPTO}.{{DES,DES3,ARC2,ARC4,Blowfish}}.new *.AES.MODE_ECB *.modes.ECB"
        " *.algorithms.{TripleDES,ARC4,Blowfish} ssl.PROTOCOL_{SSLv2,SSLv3,TLSv1,TLSv1_1}"
    ),
    algorithm_choosers=Patterns("hashlib.new"),
    fixed_vectors={0: Patterns("*.modes.{CBC,CTR,GCM,CFB}"), 2: Patterns(f"{_PYCRYPTO}.AES.new")},
    keyed={
        0: Patterns(f"hmac.new *.Fernet {_PYCRYPTO}.AES.new *.algorithms.AES itsdangerous.*"),
        1: Patterns(f"{_JWT}.{{encode,decode}} {{,*.}}HTTPBasicAuth smtplib.SMTP*().login"),
    },
    salted={2: Patterns("hashlib.pbkdf2_hmac"), 1: Patterns("hashlib.scrypt bcrypt.hashpw")},
    token_readers=Patterns("jose.jwt.get_unverified_claims"),
    token_verifiers=Patterns(f"{_JWT}.decode"),
    token_checks_off=(
        Setting(names="verify_signature verify_exp", values=(False,)),
        Setting(names="verify", values=(False,), within=Patterns(f"{_JWT}.decode")),
        Setting(names="algorithms algorithm", values=("none",), within=Patterns(f"{_JWT}.*")),
    ),
    signatures=Patterns("hmac.{new,digest}*"),
    cors=Patterns("{,flask_cors.}{CORS,cross_origin}"),
    cookie_setters=Patterns("*.set_cookie"),
    cookie_flags_off=(
        Setting(
            names="SESSION_COOKIE_SECURE SESSION_COOKIE_HTTPONLY CSRF_COOKIE_SECURE"
            " REMEMBER_COOKIE_SECURE REMEMBER_COOKIE_HTTPONLY JWT_COOKIE_SECURE",
            values=(False,),
        ),
        Setting(names="secure httponly", values=(False,), within=Patterns("*.set_cookie")),
    ),
    csrf_off=(
        Setting(
            names="WTF_CSRF_ENABLED WTF_CSRF_CHECK_DEFAULT CSRF_ENABLED JWT_COOKIE_CSRF_PROTECT",
            values=(False,),
        ),
    ),
    csrf_exemptions=Patterns("{,*.}csrf_exempt *{csrf,CSRF}*.exempt"),
    debug_on=(Setting(names="debug", values=(True,), within=Patterns("{<app>,app,*Flask()}.run")),),
    testing_on=(Setting(names="TESTING", values=(True,)),),
    encoders=frozenset({"encode"}),
    byte_makers=Patterns("bytes *.fromhex"),
    tls_preludes=frozenset({"check_hostname"}),
    slow_hashes=frozenset({"hashpw", "checkpw", "pbkdf2_hmac", "pbkdf2", "scrypt"}),
    harmless_hash="usedforsecurity",
    cors_limits=("origin", "origins", "resources"),
    cors_origins=("origin", "origins", "allow_origins", "cors_allowed_origins"),
    cors_open=(Setting(names="CORS_ALLOW_ALL_ORIGINS CORS_ORIGIN_ALLOW_ALL", values=(True,)),),
    cors_credentials=(
        Setting(
            names="credentials supports_credentials allow_credentials CORS_ALLOW_CREDENTIALS",
            values=(True,),
        ),
    ),
    http_only="httponly",
)
