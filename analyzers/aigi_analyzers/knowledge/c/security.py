"""Where outside data comes from, where it does harm, what makes it safe, and what protects."""

from aigi_analyzers.knowledge.c.names import LOGGERS, NUMBERS, SQL_AT_1, SQL_METHODS, TEXTS
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import (
    EVERY_ARGUMENT,
    Checks,
    Inputs,
    Protections,
    Security,
    Setting,
    Sink,
)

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
# Past the last argument, so that only the option of that name counts.
_BY_NAME = 9
_SINKS = (
    Sink("sql", Patterns(SQL_AT_1), 1),
    Sink("sql", Patterns("PQprepare"), 2),
    Sink("sql", Patterns(SQL_METHODS)),
    Sink("sql", Patterns("*.{exec,execute,executeQuery,executeUpdate,query}"), is_vague=True),
    Sink("filter", Patterns("xmlXPathEval{,Expression}")),
    Sink("filter", Patterns("ldap_search{,_ext}{,_s}"), 3),
    Sink("shell", Patterns("system popen _popen _wsystem WinExec")),
    Sink("program", Patterns("exec{v,vp,ve,l,lp}")),
    Sink("code", Patterns("PyRun_SimpleString")),
    Sink("code", Patterns("luaL_{dostring,loadstring}"), 1),
    Sink(
        "path",
        Patterns(
            "fopen open creat unlink remove rename mkdir rmdir opendir dlopen"
            " {i,o,}fstream{,().open} filesystem.{remove,remove_all,copy,copy_file,rename}"
        ),
    ),
    Sink("request", Patterns("curl_easy_setopt"), _BY_NAME, "CURLOPT_URL"),
    Sink("request", Patterns("cpr.Url")),
    Sink("html", Patterns("*.set_content"), needs="text/html"),
    Sink("redirect", Patterns("*.{set_redirect,redirect}")),
    Sink("regex", Patterns("regex")),
    Sink("regex", Patterns("regcomp"), 1),
    Sink("log", Patterns(f"printf syslog {{cout,cerr,clog}}.write {LOGGERS}"), EVERY_ARGUMENT),
    Sink("digest", Patterns("MD5 SHA{1,224,256,384,512} EVP_Digest")),
    Sink("digest", Patterns("{MD5,SHA1,SHA256,SHA512}_Update EVP_DigestUpdate"), 1),
)
SECURITY = Security(
    inputs=Inputs(
        parts={
            "unlinked": "headers get_header_value getHeader getCookie",
            "routed": "path_params",
        },
        request_types=frozenset({"Request", "request", "HttpRequestPtr"}),
        text_fields=frozenset(
            """body path target params path_params matches headers url url_params get_param_value
            get_header_value getParameter getHeader getCookie""".split()
        ),
        remote=Patterns(
            "{recv,recvfrom,SSL_read}.extract() accept() request_variable()"
            " MHD_lookup_connection_value()"
        ),
        keyboard=Patterns("{cin,wcin,stdin,gets}.extract() readline()"),
        environment=Patterns("{,secure_}getenv()"),
        weak_random=Patterns("{rand,random,rand_r,drand48,lrand48}()"),
    ),
    sinks=_SINKS,
    acts={
        "makes folder": Patterns("mkdir"),
        "lists": Patterns("opendir"),
        "reads": Patterns("{,f}open ifstream{,().open}"),
    },
    conversions=Patterns(
        """to_number to_string ato{i,l,ll,f} strto{l,ll,ul,ull,d,f} sto{i,l,ll,ul,ull,d,f} double
        float strlen sizeof abs array malloc calloc inet_nto{a,p} %*{d,i,u,x,X,o,f,g,e,p,c}"""
    ),
    sanitisers={
        "sql": Patterns("%{q,Q,w} PQescape{Literal,Identifier} *.{quote,quote_name,esc}"),
        "shell": Patterns("g_shell_quote"),
        "path": Patterns("basename *.filename"),
        "request": Patterns("curl_easy_escape"),
    },
    carriers=Patterns(f"{TEXTS} vector %*s strdup strndup strtok strtok_r strchr strrchr strstr"),
    stores=Patterns("fopen open {i,}fstream sqlite3_column_text PQgetvalue mysql_fetch_row"),
    appenders=frozenset({"append"}),
    adders=frozenset({"push_back", "emplace_back"}),
    common_methods=frozenset(
        "extract c_str data str substr append push_back emplace_back at front back get".split()
    ),
    checks=Checks(
        validators={None: Patterns("all_of inet_{pton,aton}")},
        asserters=Patterns("sto{i,l,ll,ul,d}"),
        harmless_types=frozenset(f"bool {NUMBERS}".split()),
        resolvers=Patterns("realpath filesystem.{,weakly_}canonical"),
        part_finders=Patterns("strstr strchr"),
        path_words={"relative": "way between"},
    ),
    protections=PROTECTIONS,
)
