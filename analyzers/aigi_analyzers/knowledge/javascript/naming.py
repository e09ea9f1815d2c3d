"""How a language names and finds things."""

from aigi_analyzers.knowledge.tables.naming import Naming

# Those that are called bare: other undefined names are too often another script's globals.
_CALLABLE_GLOBALS = """
    alert atob btoa cancelAnimationFrame cancelIdleCallback clearImmediate clearInterval
    clearTimeout close confirm createImageBitmap decodeURI decodeURIComponent define encodeURI
    encodeURIComponent escape eval fetch getComputedStyle getSelection import importScripts
    isFinite isNaN matchMedia open parseFloat parseInt postMessage print prompt queueMicrotask
    reportError requestAnimationFrame requestIdleCallback require scroll scrollBy scrollTo
    setImmediate setInterval setTimeout structuredClone super this unescape addEventListener
    removeEventListener dispatchEvent describe it test expect assert fail before after beforeAll
    afterAll beforeEach afterEach context suite xit xdescribe spyOn jQuery $ _ gtag defineProps
    defineEmits defineExpose withDefaults"""

NAMING = Naming(
    receivers=frozenset({"this"}),
    constructors=frozenset({"constructor"}),
    global_objects=frozenset({"window", "globalThis", "global"}),
    builtins=frozenset(_CALLABLE_GLOBALS.split()),
    constants_are_enforced=True,
    index_file="index",
    imports_are_paths=True,
)
