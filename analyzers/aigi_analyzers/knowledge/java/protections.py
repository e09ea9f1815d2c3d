"""Cryptography, tokens and the settings that protect a web application."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import Protections, Setting

PROTECTIONS = Protections(
    tls_off=(
        Setting(
            names="setSSLHostnameVerifier setHostnameVerifier setDefaultHostnameVerifier"
            " hostnameVerifier",
            values=("ALLOW_ALL_HOSTNAME_VERIFIER", True),
        ),
    ),
    tls_bypasses=Patterns(
        "{Noop,AllowAll}HostnameVerifier Trust{All,SelfSigned}Strategy *.useInsecureTrustManager"
        " checkServerTrusted"
    ),
    entity_loaders=Patterns(
        "{DocumentBuilder,SAXParser,XMLInput}Factory.new{Instance,NSInstance,Factory,Default*}"
        " SAXBuilder SAXReader XMLReaderFactory.createXMLReader"
    ),
    entities_off=(Setting(names="setExpandEntities", values=(False,)),),
    feature_setters=Patterns(
        "*.{setFeature,setEntityResolver,setXMLResolver}"
        " {DocumentBuilder,SAX,XML}*.{setProperty,setAttribute}"
    ),
    feature_names=Patterns("{,*.}{XMLConstants,XMLInputFactory}.*"),
    entity_guards=tuple(
        frozenset(each.split("+"))
        for each in """disallow-doctype-decl=true FEATURE_SECURE_PROCESSING=true
        secure-processing=true external-general-entities=false+external-parameter-entities=false
        SUPPORT_DTD=false javax.xml.stream.supportDTD=false IS_SUPPORTING_EXTERNAL_ENTITIES=false
        javax.xml.stream.isSupportingExternalEntities=false ACCESS_EXTERNAL_DTD= accessExternalDTD=
        setEntityResolver setXMLResolver""".split()
    ),
    weak_hashes=Patterns(
        "DigestUtils.{md2,md5,sha,sha1}{,Hex} DigestUtils.md5DigestAsHex Hashing.{md5,sha1}"
        " NoOpPasswordEncoder.getInstance {Md4,MessageDigest}PasswordEncoder NullCipher"
    ),
    algorithm_choosers=Patterns("{MessageDigest,Cipher}.getInstance"),
    fixed_vectors={0: Patterns("IvParameterSpec"), 1: Patterns("GCMParameterSpec")},
    keyed={
        0: Patterns("SecretKeySpec Algorithm.HMAC{256,384,512} Keys.hmacShaKeyFor *.setSigningKey"),
        1: Patterns("Jwts.builder*.signWith"),
        2: Patterns("DriverManager.getConnection"),
    },
    salted={1: Patterns("PBEKeySpec")},
    token_readers=Patterns("JWT.decode Jwts.parser*.{parseClaimsJwt,parseUnsecuredClaims}"),
    token_verifiers=Patterns("{JWT.require*,JWTVerifier()}.verify *.parse{ClaimsJws,SignedClaims}"),
    signatures=Patterns("{Mac(),Mac.getInstance()}.doFinal"),
    cors=Patterns("CrossOrigin"),
    cookie_flags_off=(
        Setting(
            names="setSecure setHttpOnly secure httpOnly",
            values=(False,),
            within=Patterns("*Cookie*"),
        ),
    ),
    csrf_off=(Setting(names="csrf", values=("disable",)),),
    options_are_methods=True,
    encoders=frozenset({"getBytes", "toCharArray"}),
    cors_limits=("origins", "value"),
    cors_origins=("origins",),
    cors_open=(
        Setting(
            names="allowedOrigins allowedOriginPatterns addAllowedOrigin setAllowedOrigins",
            values=("*",),
        ),
    ),
    cors_credentials=(Setting(names="allowCredentials setAllowCredentials", values=(True,)),),
)
