"""Where projects keep what they do not ship, and how such files are named."""

import re
from functools import lru_cache
from typing import Literal

from aigi_analyzers.regexes import regex

FileRole = Literal["source", "test support", "example", "tooling", "scaffold"]

# Deeper down, `example` is a Java package, `docs` a page and `tools` what an agent calls.
_TOP = r"^(?:(?:packages|apps|crates|libs|services)/[^/]+/|(?:back|front)-?end/|server/|client/)?"
_CODE = r"\.(?:[cm]?[jt]sx?|py)$"
_RECIPE = r"(?:^|/)(?:(?:docker-)?compose|[Dd]ockerfile|Containerfile)"
_FOR_TESTS = r"(?:tests?|testing|e2e|ci|playwright|cypress)"
_FOR_DEVELOPERS = r"(?:dev|devel|develop|development|local|debug|override|builder)"

TEST_SET_UP = regex(
    r"(?:^|/)(?:(?:jest|vitest|karma|playwright|cypress|tests?)[._-](?:setup|conf(?:ig)?|polyfills)"
    rf"|setup[._-]?(?:[Tt]ests?|[Jj]est|[Vv]itest)|conftest)(?:\.\w+)?{_CODE}|(?:^|/)__mocks__/"
)
"""Files that a test runner loads by their names."""
STEP_LIBRARIES = regex(
    r"(?:io\.cucumber|cucumber|@cucumber/|@badeball/cypress-cucumber|playwright-bdd|jest-cucumber"
    r"|behave|pytest_bdd|Reqnroll|TechTalk\.SpecFlow|org\.jbehave|github\.com/cucumber/godog)\b"
)
_TEST_SUPPORT = regex(
    r"(?:^|/)(?:[\w.]+[._-])?_*(?i:tests?|specs?|e2e|fixtures?"
    r"|test[ _-]?(?:data|certs|keys|utils?|helpers?|support|environments?))_*/"
    r"|(?:^|/)(?i:(?:mock|fake|stub)[_-]?(?:client|server|service|api|backend|store|db|fs)s?)/"
    r"|(?:^|/)[\w.-]*(?i:test[_-]?suites?)/"
    r"|(?:^|/)(?:[\w.]*[a-z]Tests|cypress|step_definitions|__snapshots__)/"
    rf"|{_TOP}(?:t|testing|playwright|mocks|src/mocks|features/(?:steps|support))/"
    rf"|[._-](?:test|spec|fixtures?|cy|e2e){_CODE}|(?:^|/)test[_-][^/]*\.(?:py|sh|[cm]?[jt]s)$"
    r"|[_-]tests?\.sh$|(?:^|/)(?:tests?|settings/(?:ci|testing))\.py$"
    r"|_test\.go$|(?:^|/)(?:\.env\.(?:test|testing|ci|e2e)|tests?\.env)$"
    rf"|{_RECIPE}[._-]{_FOR_TESTS}\b|(?:^|/)(?:application-|appsettings\.)(?i:test|testing)\."
)
_EXAMPLE = regex(
    rf"{_TOP}(?i:[._]?examples?|[._]?samples?|demos?|docs?|docs_src|tutorials?|bench(?:es|marks?)?)/"
    r"|^(?:packages|apps|crates)/(?:bench(?:es|marks?)?|examples?)/"
    rf"|(?:^|[/._-])(?:examples?|samples?)(?=/).*{_RECIPE}[^/]*$"
    r"|\.stor(?:y|ies)\.\w+$|(?:^|/)\.storybook/"
)
_TOOLING = regex(
    rf"{_TOP}(?:scripts?|tools|tooling|hack|contrib|extras?|dev|devel|dev-?tools)/"
    r"|(?:^|/)(?:\.ci|\.devcontainer|\.vscode|\.husky|seeds|seeders)/"
    r"|(?:^|/)\.(?:claude|cursor|codex|gemini|windsurf|kiro|roo|agents?|specify|taskmaster"
    r"|bmad-core|hygen|plop|githooks|github/scripts)/"
    rf"|(?:^|/)(?:seed|seed[_-]\w+|populate|[Gg]ulpfile|Gruntfile|noxfile){_CODE}"
    rf"|{_RECIPE}[._-]{_FOR_DEVELOPERS}\b|(?:^|/){_FOR_DEVELOPERS}[\w-]*\.[Dd]ockerfile$"
    rf"|(?:^|/)dev(?:el|elopment)?(?=/){_RECIPE}[^/]*$"
    r"|(?:^|/)settings/(?:dev|development|local)\.py$"
    r"|(?:^|/)(?:appsettings\.Development|launchSettings)\.json$"
)
BUILD_CONFIGURATION = regex(
    r"(?:^|/)(?:(?:vite|craco|webpack|rspack|rsbuild|rollup|esbuild|tsup|babel|metro|postcss|vue"
    r"|tailwind|eslint|svelte|forge)(?:\.[\w-]+)*\.conf(?:ig)?(?:\.\w+)?|config-overrides"
    r"|\.(?:eslint|babel)rc)\.[cm]?[jt]s$"
)
"""Only a build or a development server loads these."""
BACK_END = regex(r"(?:^|/)(?:server|api|back-?end|functions)[/.]")
"""A development server may mount what is also deployed by its path."""
# A router or a container finds these by their paths, so nothing needs to import them.
_SERVED = regex(
    r"(?:^|/)src/main/(?:java|kotlin)/"
    r"|(?:^|/)(?:app/(?:.*/)?(?:page|route|layout)\.[jt]sx?|routes/.*\+\w+(?:\.server)?\.\w+)$"
    r"|^(?:src/)?(?:pages|api|server/api)/(?!.*(?:__tests__/|\.(?:test|spec)\.)).*\.(?:[jt]sx?|vue)$"
)
_KIT_COMPONENT = regex(
    r"(?:^|/)(?:components/ui|ui/(?:src/)?components)/(?:accordion|alert(?:-dialog)?|aspect-ratio"
    r"|avatar|badge|breadcrumb|button|calendar|card|carousel|chart|checkbox|collapsible|command"
    r"|(?:context|dropdown|navigation)-menu|dialog|drawer|field|form|hover-card|input(?:-otp)?"
    r"|label|menubar|pagination|popover|progress|radio-group|resizable|scroll-area|select|separator"
    r"|sheet|sidebar|skeleton|slider|sonner|switch|table|tabs|textarea|toast(?:er)?"
    r"|toggle(?:-group)?|tooltip)\.[jt]sx$|(?:^|/)(?:hooks|ui)/use-toast\.[jt]sx?$"
)
GENERATED_CLIENT = regex(r"\.(?:gen|generated)\.[jt]sx?$|(?:^|/)_*generated_*/")
ARCHIVE = regex(
    r"(?i)(?:^(?:(?:scripts?|tools|docs?)/)?(?:archives?|old|deprecated)"
    r"|(?:^|/)(?:archived|attic|graveyard|unmaintained|[._]+(?:archives?|backups?|old|trash)"
    r"|backups?[_-]\d{4}[\d_-]*|(?:old|legacy)[_-]scripts))/"
)
SUPERSEDED = regex(
    r"(?i)(?:[ ._-]+(?:old|broken|bak|backup|orig|original|copy)[ \d_-]*| \(\d\))(?=\.\w+$|/)"
)
"""What is added to the name of a file or a folder that is kept beside its successor."""
OLDER_FOLDER = regex(r"(?i)[ ._-]+(?:old|legacy|bak|orig|original|copy)[ \d_-]*/")
"""As `client-old` beside `client`. One called `db-backup` may make backups."""
BACKUPS = regex(r"(?i)(?:^|/)(?:backups?|bak|old|snapshots?)/")
"""It holds copies, or else the code that makes them."""
FOR_TRYING_OUT = regex(
    r"(?i)(?:^|[/_.-])(?:seed(?:s|ers?)?|demos?|test_?(?:users?|data)|fake|dummy|mock)[/_.-]"
    r"|^(?:(?:back|front)-?end/|server/|scripts?/)?(?:(?:[^/]*[_.-])?(?:tests?|debug|smoke|e2e)[_.-]"
    r"|(?:check|verify|try|repro|diagnose)[_-])[^/]*$"
)
"""Scripts and data whose accounts are made to try the program out."""
MAINTENANCE = regex(
    r"^(?:(?:back|front)-?end/|server/)?(?:scripts?/)?(?:add|backfill|check|clean(?:up)?|clear"
    r"|create|debug|delete|drop|fix|migrate|repair|reset|seed|test|verify)[_-]"
    r"[^/]*\.(?:py|[cm]?[jt]s)$"
)
"""A script at the top of a project that is named for one job, and was run by hand."""
TRIAL = regex(
    r"(?i)(?:^|/)(?:(?:demo(?![cgn])\w*|[\w-]+[_-]demo|demo-[\w-]+|contrib|local-[\w-]+)/"
    r"|(?:quick_?test|run_?test|test_?runner)[^/]*$)"
)
"""A demonstration, a local set-up or a test runner, which has settings of its own."""
DEVELOPMENT_SERVER = regex(
    r"(?:^|[/._-])(?:dev-?server|webpack|vite(?:-plugin|\.config)|gulpfile|dev-?tools)[/._-]"
)
_DEPLOYED = r"(?:[._-](?:prod|production|staging|live|docker|local))*"
ENVIRONMENT_FILE = regex(r"(?:^|/)\.env[^/]*$|\.env$")
DEPLOYED_SETTINGS = regex(
    rf"(?i)(?:^|/)(?:{_DEPLOYED}\.env{_DEPLOYED}|(?:prod|production|secrets?)\.env|\.(?:npm|pypi)rc"
    rf"|(?:application|appsettings|config|settings|secrets?|credentials|values){_DEPLOYED}"
    r"\.(?:properties|ya?ml|json|toml|ini)|(?:web|app)\.config|\.?mcp\.json|[^/]*\.tfvars"
    r"|(?:app|render|serverless|deployment|cloudbuild)\.ya?ml|(?:fly|netlify|wrangler)\.toml"
    r"|vercel\.json|\.replit|(?:docker-)?compose[\w.-]*\.ya?ml|\.gitlab-ci\.yml"
    r"|\.github/workflows/[^/]*)$"
)
"""Files that a framework, a host or a tool reads its settings from, by their names."""
PIPELINE = regex(
    r"(?:^|/)(?:\.(?:github|gitea|forgejo)/(?:workflows|actions)/|\.circleci/|\.woodpecker"
    r"|Jenkinsfile$|(?:\.gitlab-ci|\.drone|\.travis|(?:azure|bitbucket)-pipelines)\.ya?ml$)"
)
DEPLOYING = regex(r"(?i)deploy|(?<![a-z])(?:prod(?:uction)?|staging)(?![a-z])")
"""Settings, a script or a pipeline for the real thing."""
LOCAL_SETTINGS = regex(r"(?:^|[./])(?:local_?(?:settings|config)|(?:settings|config)_local)\b")
"""Each installation's own file, which is laid over the settings that load it."""
BASE_SETTINGS = regex(r"(?:^|/)settings/(?:base|common|defaults?)\.py$")
"""Each stage's own settings are laid over these."""
BUNDLED_SERVICE = regex(
    r"(?i)(?:^|/)(?:searxng|grafana|prometheus|alertmanager|loki|keycloak|dex|authelia|minio|redis"
    r"|rabbitmq|mosquitto|pgadmin|pgbouncer|clickhouse|elasticsearch|kibana|livekit|coturn)/"
)
"""The settings of somebody else's server, which is started beside the program."""
FOR_THIS_MACHINE = regex(
    r"(?i)(?<![a-z])(?:local(?:host)?|dev(?:elopment)?|self[_-]?signed|snakeoil|dummy|sample|demo"
    r"|test|example)(?![a-z])"
)
STAND_IN = regex(
    r"(?i)(?<![a-z])(?:fake|dummy|insecure|mock|placeholder|snakeoil|self[_-]?signed"
    r"|(?:dev|test)[_-]?(?:certs?|keys?|ssl|tls))(?![a-z])"
)
"""In the name of a key's file, or of any folder above it."""
_BROKEN = regex(
    r"(?i)(?<![a-z])(?:syntax[_-]?errors?|invalid|broken|malformed|bad|corrupt(?:ed)?|truncated"
    r"|unpars[ea]+ble|compile[_-]?(?:fail|error)s?|(?:code|inputs?|corpus)(?=/))(?![a-z])"
)
TEMPLATE = regex(
    r"(?i)(?:^|[/._-])(?:templates?|te?mpl|tpl|views?|layouts?|partials?|includes|themes?"
    r"|web-inf|webapp|jinja2?|j2)[/.]"
)
"""Where a server keeps the pages that it renders."""
KIT_IMPORTS = regex(
    r"@radix-ui/|radix-ui$|@base-ui|@chakra-ui/|class-variance-authority$|.*(?:lib/utils|ui/toast)$"
)
"""What the components of shadcn/ui and its like are built on."""
_COLLECTED = regex(
    r"(?:^|/)(?:tests?\.py|test_[^/]*\.py|[^/]*_test\.(?:py|go)|(?:__tests__|test)/.*\.[cm]?[jt]sx?|tests/.*\.rs)$"
    r"|[._-](?:test|spec|cy|e2e)\.[cm]?[jt]sx?$|(?:Tests?|IT|TestCase)\.(?:java|cs)$"
)
_SAMPLES = regex(r"(?:^|/)_*(?:fixtures?|test_?data|data|templates?|samples?)_*/")
_BY_PATH: dict[FileRole, re.Pattern[str]] = {
    "test support": _TEST_SUPPORT,
    "example": _EXAMPLE,
    "tooling": _TOOLING,
    "scaffold": _KIT_COMPONENT,
}


def is_collected(path: str) -> bool:
    """Whether a runner looks for tests in a file of that name, unless it is told otherwise."""
    return bool(_COLLECTED.search(path)) and not _SAMPLES.search(path)


def is_loaded_by_runner(path: str) -> bool:
    return is_collected(path) or bool(TEST_SET_UP.search(path) and not _SAMPLES.search(path))


def may_be_broken_on_purpose(path: str) -> bool:
    """Of a file among tests: it is their input, and none of their code."""
    return bool(_SAMPLES.search(path) or _BROKEN.search(path)) and not is_collected(path)


def is_served(path: str) -> bool:
    return _SERVED.search(path) is not None


@lru_cache(maxsize=16384)
def role_by_path(path: str) -> FileRole:
    """What a path from the project's root suggests. It proves nothing."""
    if TEST_SET_UP.search(path):
        return "test support"
    if is_served(path):
        return "source"
    return next((role for role, paths in _BY_PATH.items() if paths.search(path)), "source")
