"""Where outside data enters, and what makes it safe."""

from aigi_analyzers.knowledge.java.calls import JDBC_TEMPLATE, NUMBERS, REPOSITORY, ROUTES
from aigi_analyzers.knowledge.java.protections import PROTECTIONS
from aigi_analyzers.knowledge.java.sinks import SINKS
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.security import Checks, Inputs, Routing, Security

_REQUEST = "{HttpServlet,Servlet,Web}Request()"
_PATH = "{Path(),Path.of(),Paths.get(),File()}"

SECURITY = Security(
    inputs=Inputs(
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
        open_marks=frozenset({"PermitAll"}),
    ),
    sinks=SINKS,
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
        "path": Patterns(f"FilenameUtils.get{{Name,BaseName}} {_PATH}.get{{Name,FileName}}"),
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
