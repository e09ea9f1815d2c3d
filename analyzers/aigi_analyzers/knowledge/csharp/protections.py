"""Cryptography, tokens and the settings that protect a web application."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import Protections, Setting

_HANDLER = "JwtSecurityTokenHandler()"

PROTECTIONS = Protections(
    tls_off=(
        Setting(
            names="""ServerCertificateCustomValidationCallback ServerCertificateValidationCallback
            RemoteCertificateValidationCallback""",
            values=("DangerousAcceptAnyServerCertificateValidator", True),
        ),
    ),
    entity_loaders=Patterns("XmlUrlResolver"),
    entities_off=(
        Setting(names="XmlResolver", values=(None,), within=Patterns("XmlDocument*")),
        Setting(names="DtdProcessing", values=("Prohibit", "Ignore")),
    ),
    weak_hashes=Patterns(
        "{MD5,SHA1}.{Create,HashData} {MD5,SHA1}CryptoServiceProvider SHA1Managed"
        " {DES,TripleDES,RC2}{.Create,CryptoServiceProvider}"
    ),
    weak_ciphers=Patterns(
        "CipherMode.ECB {SslProtocols,SecurityProtocolType}.{Ssl2,Ssl3,Tls,Tls11}"
    ),
    algorithm_choosers=Patterns("HashAlgorithm.Create"),
    fixed_vectors={1: Patterns("*.CreateEncryptor")},
    keyed={0: Patterns("SymmetricSecurityKey HMACSHA{1,256,384,512} *.Create{En,De}cryptor")},
    salted={1: Patterns("Rfc2898DeriveBytes{,.Pbkdf2} KeyDerivation.Pbkdf2")},
    token_readers=Patterns(f"{_HANDLER}.Read{{,Jwt}}Token"),
    token_verifiers=Patterns(f"{_HANDLER}.ValidateToken{{,Async}}"),
    token_checks_off=(Setting(names="RequireSignedTokens RequireExpirationTime", values=(False,)),),
    signatures=Patterns("HMACSHA*.{ComputeHash,HashData}"),
    cors=Patterns("*.AllowAnyOrigin"),
    cookie_flags_off=(
        Setting(names="Secure HttpOnly", values=(False,), within=Patterns("*Cookie*")),
    ),
    csrf_exemptions=Patterns("IgnoreAntiforgeryToken"),
    options_are_methods=True,
    byte_makers=Patterns("*.GetBytes"),
    cors_origins=("origins",),
    cors_credentials=(Setting(names="AllowCredentials", values=(True,)),),
)
