"""Cryptography and TLS, in OpenSSL, libcurl, Asio and cpp-httplib."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import Protections, Setting

PROTECTIONS = Protections(
    tls_off=(
        Setting(
            names="CURLOPT_SSL_VERIFYPEER CURLOPT_SSL_VERIFYHOST"
            " enable_server_certificate_verification",
            values=(0, False, "FALSE"),
        ),
        Setting(
            names="SSL_CTX_set_verify SSL_set_verify set_verify_mode",
            values=("SSL_VERIFY_NONE", "verify_none"),
        ),
    ),
    weak_hashes=Patterns(
        """{MD4,MD5,SHA1}{,_Init} EVP_{md4,md5,sha1} EVP_{des,rc2,rc4,bf}{,_*} EVP_*_ecb
        DES_*_encrypt RC4 BF_*encrypt AES_ecb_encrypt
        {SSLv2,SSLv3,TLSv1,TLSv1_1}_{,client_,server_}method"""
    ),
    algorithm_choosers=Patterns("EVP_get_{digest,cipher}byname"),
    fixed_vectors={4: Patterns("EVP_EncryptInit_ex")},
    keyed={
        0: Patterns("AES_set_{en,de}crypt_key"),
        1: Patterns("HMAC"),
        2: Patterns("Driver().connect"),
        3: Patterns("mysql_real_connect EVP_{En,De}cryptInit_ex"),
        6: Patterns("PQsetdbLogin"),
    },
    salted={2: Patterns("PKCS5_PBKDF2_HMAC{,_SHA1}"), 1: Patterns("crypt")},
    signatures=Patterns("HMAC"),
    options_are_methods=True,
)
