"""How a language names and finds things."""

from aigi_analyzers.knowledge.tables.naming import Naming

# Those in lower case: other undefined names are too often another script's globals.
_CALLABLE_GLOBALS = """
    alert atob btoa cancelAnimationFrame cancelIdleCallback clearImmediate clearInterval
    clearTimeout close confirm createImageBitmap decodeURI decodeURIComponent define encodeURI
    encodeURIComponent escape eval fetch getComputedStyle getSelection import importScripts
    isFinite isNaN matchMedia open parseFloat parseInt postMessage print prompt queueMicrotask
    reportError requestAnimationFrame requestIdleCallback require scroll scrollBy scrollTo
    setImmediate setInterval setTimeout structuredClone super this unescape addEventListener
    removeEventListener dispatchEvent describe it test expect assert fail before after beforeAll
    afterAll beforeEach afterEach context suite xit xdescribe spyOn jQuery $ _ gtag ga fbq ym
    defineProps defineEmits defineExpose withDefaults
    arguments window document self globalThis global process
    console module exports navigator location history localStorage sessionStorage screen event name
    top parent frames crypto performance indexedDB caches innerWidth innerHeight outerWidth
    outerHeight scrollX scrollY pageXOffset pageYOffset devicePixelRatio origin status
    customElements speechSynthesis visualViewport jest vi cy chrome browser opener screenX screenY
    screenLeft screenTop moveTo moveBy resizeTo resizeBy isSecureContext crossOriginIsolated
    frameElement showOpenFilePicker showSaveFilePicker showDirectoryPicker cookieStore scheduler
    trustedTypes fetchLater webkitSpeechRecognition webkitAudioContext skipWaiting registerProcessor
    registerPaint defineOptions defineSlots defineModel"""
# Elsewhere these are as likely to be helpers that nobody wrote.
_ENVIRONMENTS = {
    "describe it test suite": """fit fdescribe xtest xcontext specify xspecify setup teardown
        suiteSetup suiteTeardown pending expectAsync spyOnProperty spyOnAllFunctions expectTypeOf
        assertType onTestFinished onTestFailed""",
    "by device": "element waitFor",
    "Feature Scenario": "actor inject within session locate pause secret",
    "db rs ISODate NumberLong": "db printjson printjsononeline tojson load sleep quit use connect",
    "self importScripts skipWaiting": "clients registration onmessage",
    "registerProcessor": "sampleRate currentTime currentFrame",
    "django": "gettext ngettext pgettext npgettext gettext_noop interpolate get_format",
}

NAMING = Naming(
    last_definition_wins=True,
    receivers=frozenset({"this"}),
    constructors=frozenset({"constructor"}),
    global_objects=frozenset({"window", "globalThis", "global"}),
    builtins=frozenset(_CALLABLE_GLOBALS.split()),
    environments={
        sign: frozenset(names.split())
        for signs, names in _ENVIRONMENTS.items()
        for sign in signs.split()
    },
    global_setters={"file-saver": "saveAs"},
    global_installers=frozenset(
        "global globals globalize installGlobals exposeGlobals registerGlobals".split()
    ),
    auto_importers=frozenset(
        "unplugin-auto-import unimport defineNuxtConfig defineNitroConfig wxt".split()
    ),
    global_settings=frozenset({"define", "globals", "DefinePlugin", "ProvidePlugin"}),
    constants_are_enforced=True,
    all_arguments="arguments",
    opens_class=frozenset({"assign", "defineProperty", "defineProperties", "prototype", "Proxy"}),
    of_every_object=frozenset({"toString", "valueOf", "hasOwnProperty", "constructor"}),
    index_file="index",
    imports_are_paths=True,
    maps_are_objects=True,
    registering_decorators=frozenset(
        """ApiBearerAuth ApiTags Catch Component Controller Directive Entity Global Injectable
        InputType Module NgModule ObjectType Pipe Resolver Schema Service UseFilters UseGuards
        UseInterceptors WebSocketGateway injectable singleton""".split()
    ),
    checked_dialects=frozenset({"typescript"}),
    library_roots=frozenset(
        """assert async_hooks buffer child_process cluster console crypto dgram dns events fs http
        http2 https module net os path perf_hooks process querystring readline stream string_decoder
        timers tls tty url util v8 vm worker_threads zlib""".split()
    ),
    usual_imports=frozenset({"fs", "os"}),
    plain_files=(".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"),
    auto_imported=r"(?:use|define|create|on|get|navigate)[A-Z]|(?:ref|computed|reactive|watch)$",
)
