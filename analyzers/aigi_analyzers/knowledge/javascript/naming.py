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
    afterAll beforeEach afterEach context suite xit xdescribe spyOn jQuery $ _ gtag defineProps
    defineEmits defineExpose withDefaults arguments window document self globalThis global process
    console module exports navigator location history localStorage sessionStorage screen event name
    top parent frames crypto performance indexedDB caches innerWidth innerHeight outerWidth
    outerHeight scrollX scrollY pageXOffset pageYOffset devicePixelRatio origin status
    customElements speechSynthesis visualViewport jest vi cy chrome browser"""

NAMING = Naming(
    receivers=frozenset({"this"}),
    constructors=frozenset({"constructor"}),
    global_objects=frozenset({"window", "globalThis", "global"}),
    builtins=frozenset(_CALLABLE_GLOBALS.split()),
    constants_are_enforced=True,
    all_arguments="arguments",
    opens_class=frozenset({"assign", "defineProperty", "defineProperties", "prototype", "Proxy"}),
    of_every_object=frozenset({"toString", "valueOf", "hasOwnProperty", "constructor"}),
    index_file="index",
    imports_are_paths=True,
    maps_are_objects=True,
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
