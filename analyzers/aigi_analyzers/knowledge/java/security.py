"""Where outside data comes from, where it does harm, what makes it safe, and what protects."""

from aigi_analyzers.knowledge.java.calls import (
    CONNECTION,
    ENTITIES,
    FILE_STREAMS,
    JDBC_TEMPLATE,
    LOGS,
    NUMBERS,
    REPOSITORY,
    RESPONSE,
    REST_CALLS,
    ROUTES,
    STATEMENT,
)
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import (
    EVERY_ARGUMENT,
    OWNER,
    Checks,
    Inputs,
    Protections,
    Routing,
    Security,
    Setting,
    Sink,
)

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
_WRITER = f"{RESPONSE}.get{{Writer,OutputStream}}()"
_SOCKET = Patterns("{*Socket(),*.accept()}.getOutputStream")
_FILES = (
    "Files.{readAllBytes,readAllLines,readString,lines,write,writeString,delete,deleteIfExists,"
    "move,list,walk,createFile,newInputStream,newOutputStream,newBuffered{Reader,Writer}}"
)
SINKS = (
    Sink(
        "sql",
        Patterns(
            f"{STATEMENT}.{{execute,executeQuery,executeUpdate,executeLargeUpdate,addBatch}}"
            f" {CONNECTION}.{{prepareStatement,prepareCall,nativeSQL}} *.prepareStatement"
            f" {JDBC_TEMPLATE}.{{query,queryFor*,update,execute,batchUpdate}} JdbcClient().sql"
            f" {ENTITIES}.create{{,Native,SQL,Selection,Mutation}}Query"
            " SQLiteDatabase().{rawQuery,execSQL}"
        ),
    ),
    Sink("sql", Patterns("*.{executeQuery,executeUpdate,create{,Native}Query}"), is_vague=True),
    Sink("filter", Patterns("{XPath(),*.newXPath()}.{evaluate,compile}")),
    Sink("filter", Patterns("{,Initial}{Dir,Ldap}Context().search LdapTemplate().search"), 1),
    Sink("program", Patterns("ProcessBuilder{,().command} Runtime{(),.getRuntime()}.exec")),
    Sink(
        "code",
        Patterns(
            "{ScriptEngine(),*.getEngineBy*()}.eval GroovyShell().evaluate MVEL.eval Ognl.getValue"
            " {,Spel}ExpressionParser().parseExpression"
        ),
    ),
    Sink("template", Patterns("Velocity{,Engine()}.evaluate"), 3),
    Sink(
        "pickle",
        Patterns("ObjectInputStream XMLDecoder XStream().fromXML SerializationUtils.deserialize"),
    ),
    Sink(
        "xml",
        Patterns(
            "{DocumentBuilder(),SAXParser(),XMLReader(),*.new{DocumentBuilder,SAXParser}()}.parse"
            " *.getXMLReader().parse"
            " {XMLInputFactory(),XMLInputFactory.new*()}.createXML{Stream,Event}Reader"
            " SAXReader().read SAXBuilder().build"
        ),
    ),
    Sink("html", Patterns(f"{_WRITER}.{{print,println,printf,write,append}}")),
    Sink("html", Patterns("PrintWriter().{print,println,write}"), is_vague=True, unless_on=_SOCKET),
    Sink("path", Patterns(f"{FILE_STREAMS} {_FILES} {{FileSystem,Url}}Resource *.transferTo")),
    Sink("path", Patterns("Files.copy"), unless_on=Patterns("*InputStream")),
    Sink("path", Patterns("Files.{copy,move}"), 1),
    Sink("path", Patterns("File().{delete,createNewFile,listFiles}"), OWNER),
    Sink(
        "request",
        Patterns(f"{REST_CALLS} Jsoup.connect Http{{Get,Post}} HttpRequest.newBuilder{{,*.uri}}"),
    ),
    Sink("request", Patterns("{URL,*.toURL}().open{Connection,Stream}"), OWNER),
    Sink("redirect", Patterns(f"{RESPONSE}.sendRedirect RedirectView")),
    Sink("regex", Patterns("Pattern.{compile,matches} String().{matches,replaceAll}")),
    Sink("lookup", Patterns("Class.forName {,Initial}Context().lookup *.getClass().getMethod")),
    Sink("log", Patterns(LOGS), EVERY_ARGUMENT),
    Sink("response", Patterns(f"ResponseEntity.ok {_WRITER}.{{print,println,write}}")),
    Sink(
        "digest",
        Patterns(
            "{MessageDigest(),MessageDigest.getInstance()}.{digest,update}"
            " DigestUtils.{md5,sha1,sha256,sha512}{,Hex} DigestUtils.md5DigestAsHex"
        ),
    ),
)
_REQUEST = "{HttpServlet,Servlet,Web}Request()"
_PATH = "{Path(),Path.of(),Paths.get(),File()}"
SECURITY = Security(
    inputs=Inputs(
        parts={
            "posted": "FormParam",
            "unlinked": "getHeader getHeaders getCookies RequestBody RequestHeader CookieValue",
            "encoded": "getQueryString getRequestURI getRequestURL",
        },
        remote=Patterns(
            f"{_REQUEST}.get{{Parameter,ParameterValues,ParameterMap,Header,Headers,Cookies,"
            "QueryString,RequestURI,RequestURL,PathInfo,InputStream,Reader,Part}()"
            " MultipartFile().{getOriginalFilename,getInputStream,getBytes}()"
            " HttpExchange().getRequest{URI,Body,Headers}() Socket().getInputStream()"
            " ZipEntry().getName()"
        ),
        remote_marks=Patterns(
            "Request{Param,Body,Header,Part} PathVariable CookieValue ModelAttribute"
            " {Query,Path,Form,Header,Cookie}Param"
        ),
        keyboard=Patterns("System.in {Console(),System.console()}.readLine()"),
        environment=Patterns("System.{getenv,getProperty}()"),
        weak_random=Patterns(
            "Math.random() {Random(),ThreadLocalRandom.current()}.next*()"
            " RandomStringUtils.random*()"
        ),
        getter_prefix="get",
        accessors=frozenset({"name"}),
    ),
    routing=Routing(
        decorators=Patterns(ROUTES),
        injected=Patterns(
            "Value AuthenticationPrincipal RequestAttribute SessionAttribute Context"
        ),
        decorators_are_marks=True,
        response_option="produces",
        open_marks=frozenset({"PermitAll"}),
    ),
    sinks=SINKS,
    acts={
        "lists": Patterns("Files.{list,walk} *.listFiles"),
        "reads": Patterns(
            "Files.{read*,lines,new*{InputStream,Reader}} File{InputStream,Reader} *Resource"
        ),
    },
    conversions=Patterns(
        "{Integer,Long,Double,Float,Short,Boolean}.{parse*,valueOf} Big{Integer,Decimal} Math.*"
        " UUID.* Local{Date,Time,DateTime}.* Instant.* *.{length,size,hashCode,indexOf,digest}"
        " Scanner().next{Int,Long,Double,Float,Boolean} *PasswordEncoder().encode BCrypt.*"
    ),
    sanitisers={
        "sql": Patterns("*.enquote{Literal,Identifier} *.encodeForSQL"),
        "filter": Patterns("LdapEncoder.* *.encodeFor{LDAP,XPath}"),
        "html": Patterns(
            "HtmlUtils.htmlEscape StringEscapeUtils.escape{Html*,Xml*} Encode.for* Jsoup.clean"
            " *.encodeForHTML* URLEncoder.encode PolicyFactory().sanitize"
        ),
        "path": Patterns(
            f"FilenameUtils.get{{Name,BaseName,Extension}} {_PATH}.get{{Name,FileName}}"
        ),
        "request": Patterns("URLEncoder.encode"),
        "redirect": Patterns("URLEncoder.encode"),
        "regex": Patterns("Pattern.quote"),
    },
    decoders=Patterns("URLDecoder.decode Base64.get*Decoder().decode ObjectMapper().readValue"),
    stringifiers=Patterns("String.valueOf *.toString"),
    joiners=Patterns("File Paths.get Path.of *.resolve"),
    carriers=Patterns(
        "String{,Builder,Buffer,Reader,.format,.join} URL URI{,.create} Optional.of{,Nullable}"
        " {Buffered,InputStream}Reader {Buffered,ByteArray,Data}InputStream Scanner InputSource"
        " {Array,Linked}List HashSet Arrays.{asList,stream} Objects.requireNonNull*"
        " Collections.nCopies"
        " MessageFormat.format StringUtils.{trim,cleanPath} Base64.get*Encoder().encodeToString"
    ),
    stores=Patterns(
        f"*.{{executeQuery,getResultList,getSingleResult}} {JDBC_TEMPLATE}.* {REPOSITORY}.* Files.*"
    ),
    common_methods=frozenset(
        """get add addAll set concat format map flatMap filter forEach stream collect values trim
        strip toLowerCase toUpperCase substring split getBytes toCharArray next nextLine readLine
        readAllBytes lines toPath toFile toURL toUri toAbsolutePath getPath getAbsolutePath getValue
        getQuery orElse orElseThrow""".split()
    ),
    appenders=frozenset({"append"}),
    adders=frozenset({"put"}),
    getters=frozenset({"getOrDefault", "getFirst"}),
    checks=Checks(
        validators={None: Patterns("StringUtils.is{Numeric,Alpha,Alphanumeric}")},
        path_words={"getParent": "folder above"},
        whole_matches=Patterns("*.matches"),
        subject_first=Patterns("{String(),<*>,*.get*()}.matches"),
        regex_makers=Patterns("Pattern.compile"),
        substitutions=Patterns("*.replace{,All}"),
        url_parsers=Patterns("URL URI{,.create}"),
        resolvers=Patterns("*.{normalize,toRealPath,getCanonical{Path,File}}"),
        harmless_types=frozenset(
            f"{NUMBERS} boolean Boolean UUID LocalDate LocalDateTime Instant Date".split()
        ),
        same_text=frozenset("toLowerCase toUpperCase trim strip toString chars".split()),
        recasts=frozenset({"String"}),
        asks_of_all=frozenset({"allMatch"}),
        finders=frozenset({"indexOf"}),
        matchers=frozenset({"matcher"}),
    ),
    protections=PROTECTIONS,
)
