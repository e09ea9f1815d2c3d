"""Files that a tool or a framework loads for their name or place, with no word in the code."""

import re

from aigi_analyzers.regexes import regex

LOADED_BY_NAME = regex(
    r"""(?:^|/)(?:__\w+__|index|main|app|server|manage|setup|[aw]sgi|conftest|env|handler|worker
    |lambda_function|admin|apps|models|signals|tasks|urls|views|settings|page|layout|route|loading
    |error|not-found|template|middleware|instrumentation|root|\+[\w.]+|[\w.-]+\.config)\.\w+$""",
    re.VERBOSE,
)
OFTEN_LOADED_BY_PLACE = regex(
    r"(?:^|/)(?:pages|routes|api|plugins|commands|templatetags|functions)/|\.(?:vue|svelte|astro)$"
)
READ_BY_A_TOOL = regex(
    r"""(?:^|/)(?:\.[^/]+(?:/.*)?|(?:locales?|i18n|translations|messages)/.*
    |(?:package|composer|bower|lerna|vercel|app|components|nest-cli|[tj]sconfig|deno|turbo|nx|biome
    |angular|firebase|manifest|renovate|appsettings|application|pnpm|mkdocs|serverless|render|Chart
    |values|kustomization|environment|openapi|swagger|codecov|pubspec|cloudbuild|buildspec|config
    |azure-pipelines|bitbucket-pipelines|_config)(?:[.-][\w.-]+)?\.(?:json|ya?ml))$""",
    re.VERBOSE,
)
DESCRIBES_PROJECT = regex(r"^(?:(?i:readme)\.\w+|package\.json|(?:pyproject|Cargo)\.toml|go\.mod)$")
DOCUMENTATION = regex(r"(?i)(?:^|/)(?:[\w-]*[-_])?(?:docs?|documentation)/")
STATIC_SCRIPTS = regex(r"(?:^|/)(?:docs?(?:[_-]\w+)?|static|themes?)/.*\.js$")
ENTRY_POINTS = regex(r"(?:^|/)(?:__main__|main|app|server|index|manage|[aw]sgi)\.\w+$")
TEMPLATES = regex(r"(?:^|/)_*templates?_*/")
MAY_NAME_OUTPUT = regex(
    r"""(?ix)(?:^|/)(?:package\.json|pyproject\.toml|setup\.(?:py|cfg)|\.\w+ignore|\.gitattributes
    |makefile|justfile|taskfile\.ya?ml|[^/]*dockerfile[^/]*|[^/]*\.(?:sh|prisma)
    |[^/]*\.config\.\w+|\.\w+rc(?:\.\w+)?|(?:buf|openapi|swagger|orval|sqlc)[^/]*\.(?:json|ya?ml)
    |[^/]*(?:codegen|generate|gulpfile)[^/]*|workflows/[^/]*\.ya?ml)$"""
)
"""Where a project tells its tools what to generate, or to pass over as generated."""
CONFIGURES_BUILD = regex(r"(?:^|/)(?:configure(?:\.ac)?|CMakeLists\.txt|meson\.build)$")
STARTS_PROGRAMS = regex(
    r"""(?ix)(?:^|/)(?:pyproject\.toml|setup\.cfg|makefile|justfile|procfile|\.replit
    |supervisord?\.conf|[^/]*\.(?:service|desktop|spec|bat|html))$"""
)
"""Files that are not scored, and may name a module to run."""
USUAL_FOLDERS = frozenset(
    """api app assets auth backend client common components config constants context contexts core
    data database db features frontend helpers hooks lib libs middleware models modules pages public
    routes scripts server services shared src store stores styles test tests types ui utils
    views""".split()
)
PAGES = regex(r"\.(?:html?|gohtml|tmpl|ejs|hbs|njk|jinja2?|j2|twig|erb|cshtml|php)$")
"""Pages and templates, which may load scripts and declare globals for them."""
