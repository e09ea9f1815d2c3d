"""The languages and frameworks in use, from signals that correlation weighs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from aigi_analyzers.languages import FAMILIES
from aigi_scorer._grouping import grouped
from aigi_scorer.correlation import CorrelatedTechnology, Signal, Technology, correlate
from aigi_scorer.inputs.identify import is_code
from aigi_scorer.inputs.manifests import Declared
from aigi_scorer.scoring.entries import Entry

# category, whether its members exclude each other: "Name[/family] module module"
_TABLE = {
    "python": {
        ("web framework", True): """Flask flask; Django django; FastAPI/starlette fastapi;
            Starlette/starlette starlette; Django_REST_framework/django rest_framework
            djangorestframework; Tornado tornado; Sanic sanic; Quart quart""",
        ("test runner", False): "pytest pytest; unittest unittest; Hypothesis hypothesis",
        ("database", False): "SQLAlchemy sqlalchemy; PyMongo pymongo; Alembic alembic",
        ("data", False): """NumPy numpy; pandas pandas; PyTorch torch; TensorFlow tensorflow;
            scikit-learn sklearn scikit-learn; Pydantic pydantic; Matplotlib matplotlib""",
        ("http client", False): "Requests requests; HTTPX httpx; aiohttp aiohttp",
        ("interface", False): """Click click; Typer typer; Streamlit streamlit; pygame pygame;
            Tkinter tkinter""",
        ("task queue", False): "Celery celery",
    },
    "javascript": {
        ("web framework", True): """Express/express express; NestJS/express @nestjs/core
            @nestjs/common; Fastify fastify; Koa koa; Hono hono""",
        ("ui framework", True): """React/react react react-dom; Next.js/react next;
            React_Native/react react-native; Vue/vue vue; Nuxt/vue nuxt; Angular @angular/core;
            Svelte svelte""",
        ("test runner", True): """Jest jest @jest/globals; Vitest vitest; Mocha mocha;
            node:test test""",
        ("test tool", False): """Playwright @playwright/test; Cypress cypress; SuperTest supertest;
            Testing_Library @testing-library/react @testing-library/dom""",
        ("database", False): """Prisma @prisma/client; Mongoose mongoose; Sequelize sequelize;
            TypeORM typeorm""",
        ("http client", False): "Axios axios",
        ("build tool", False): "Vite vite; webpack webpack",
    },
    "go": {
        ("web framework", True): """Gin github.com/gin-gonic/gin; Echo github.com/labstack/echo;
            Fiber github.com/gofiber/fiber; chi github.com/go-chi/chi;
            Gorilla_mux github.com/gorilla/mux""",
        ("test tool", False): "Testify github.com/stretchr/testify; Ginkgo github.com/onsi/ginkgo",
        ("database", False): "GORM gorm.io/gorm; pgx github.com/jackc/pgx",
        ("interface", False): "Cobra github.com/spf13/cobra",
    },
    "java": {
        ("web framework", True): """Spring org.springframework; Quarkus io.quarkus;
            Micronaut io.micronaut; Javalin io.javalin""",
        ("test runner", True): "JUnit org.junit junit; TestNG org.testng",
        ("test tool", False): "Mockito org.mockito; AssertJ org.assertj",
        ("database", False): "Hibernate org.hibernate; JPA jakarta.persistence javax.persistence",
        ("data", False): "Jackson com.fasterxml.jackson; Gson com.google.gson com.google.code.gson",
        (
            "interface",
            False,
        ): "Android android androidx; JavaFX javafx org.openjfx; Swing javax.swing",
    },
    "rust": {
        ("web framework", True): "Actix_Web actix_web; Axum axum; Rocket rocket; Warp warp",
        ("runtime", False): "Tokio tokio",
        ("database", False): "SQLx sqlx; Diesel diesel",
        ("data", False): "Serde serde serde_json",
        ("http client", False): "reqwest reqwest",
        ("interface", False): "clap clap; Bevy bevy",
    },
    "csharp": {
        ("web framework", True): "ASP.NET_Core Microsoft.AspNetCore Microsoft.NET.Sdk.Web",
        ("test runner", True): """xUnit Xunit xunit; NUnit NUnit;
            MSTest MSTest Microsoft.VisualStudio.TestTools""",
        ("database", False): "Entity_Framework_Core Microsoft.EntityFrameworkCore; Dapper Dapper",
        ("interface", False): "Unity UnityEngine; Windows_Forms System.Windows.Forms",
    },
    "c": {
        ("test runner", True): "GoogleTest gtest; Catch2 catch2 catch.hpp; doctest doctest",
        ("library", False): "Boost boost; OpenSSL openssl; Eigen Eigen; OpenCV opencv2",
        ("interface", False): """Qt QApplication QWidget QObject QtCore QtWidgets; GLFW GLFW;
            SDL SDL SDL2 SDL3; Arduino Arduino""",
    },
}
_WEIGHTS = {
    "content": 50,
    "import": 50,
    "shebang": 45,
    "path": 40,
    "manifest": 35,
    "fence_tag": 30,
    "prose": 10,
}
# Enough to reach the highest level. More would only lengthen the report.
_SIGNALS_KEPT = 3
_THEN, _NOW = 0, 1


class Framework(Struct, frozen=True):
    name: str
    category: str
    rivalry: str | None
    """Frameworks with one rivalry do the same job, so a file uses only one of them."""
    family: str | None
    """A framework and the one that it is built on are no rivals."""


def _frameworks() -> dict[tuple[str, str], Framework]:
    found = {}
    for language, categories in _TABLE.items():
        for (category, is_exclusive), rows in categories.items():
            for title, *modules in map(str.split, rows.split(";")):
                name, _, family = title.replace("_", " ").partition("/")
                rivalry = f"{language} {category}" if is_exclusive else None
                framework = Framework(name, category, rivalry, family or name.lower())
                found.update({(language, module): framework for module in modules})
    return found


_BY_MODULE = _frameworks()

BY_NAME = {framework.name: framework for framework in _BY_MODULE.values()}


def framework_of(module: str, family: str) -> Framework | None:
    """`flask.views` is Flask's, and `next/router` is Next.js's."""
    ends = [
        found.start() for found in re.finditer("/" if family == "javascript" else "[./:]", module)
    ]
    known = (_BY_MODULE.get((family, module[:end])) for end in (*ends, len(module)))
    return next(filter(None, known), None)


def technologies_of(
    entries: Sequence[Entry], declared: Sequence[Declared], earlier: Sequence[str] = ()
) -> dict[str, Any]:
    """`earlier` names the frameworks of the previous layer."""
    code = [entry for entry in entries if entry.is_code]
    spoken = correlate(_languages(code), _WEIGHTS)
    imported = _imported(code)
    former = {
        BY_NAME[name]: [Signal("import", name, "the previous layer", time=_THEN)]
        for name in earlier
        if name in BY_NAME and BY_NAME[name] not in imported
    }
    used = correlate(_frameworks_in_use(imported, former, declared), _WEIGHTS)
    disputed = filter(None, map(_dispute, code))
    disputes = [c for each in disputed for c in correlate(each, _WEIGHTS).conflicts]
    return {
        "languages": [_described(each) for each in spoken.technologies],
        "frameworks": [_described(t) for t in used.technologies if BY_NAME[t.name] not in former],
        "conflicts": [conflict.to_dict() for conflict in (*disputes, *used.conflicts)],
    }


def frameworks_imported(entries: Sequence[Entry]) -> list[str]:
    return sorted(framework.name for framework in _imported(entries))


def _signals_of(entry: Entry) -> Iterator[tuple[str, Signal]]:
    """Content speaks for the language that was settled on, and above all where it parsed."""
    snippet, place = entry.snippet, entry.label
    hints = {(hint.source, hint.language) for hint in snippet.hints}
    if snippet.language and entry.facts and entry.facts.syntax_valid:
        hints.add(("content", snippet.language))
    for source, language in sorted(hints):
        if language == snippet.language or source not in ("content", "prose"):
            kind = "fence_tag" if source == "tag" else source
            yield language, Signal(kind, language, place, scope=place)


def _languages(code: Sequence[Entry]) -> list[Technology]:
    signals: dict[str, list[Signal]] = {}
    for entry in code:
        if is_code(language := entry.snippet.language or "text"):
            agreeing = (signal for said, signal in _signals_of(entry) if said == language)
            signals.setdefault(language, []).extend(agreeing)
    return [Technology(name, _few(signals[name]), "language") for name in sorted(signals)]


def _dispute(entry: Entry) -> list[Technology]:
    signals = [(said, signal) for said, signal in _signals_of(entry) if said != "text"]
    if len({FAMILIES.get(said, said) for said, _ in signals}) < 2:
        return []
    subject = f"language of {entry.label}"
    return [
        Technology(said, (signal,), subject=subject, family=FAMILIES.get(said))
        for said, signal in signals
    ]


def _imported(code: Sequence[Entry]) -> dict[Framework, list[Signal]]:
    found: dict[Framework, list[Signal]] = {}
    for entry in code:
        for dependency in entry.facts.dependencies if entry.facts else ():
            if framework := framework_of(dependency.module, FAMILIES[entry.snippet.language or ""]):
                place = entry.label
                signal = Signal("import", framework.name, place, scope=place, time=_NOW)
                found.setdefault(framework, []).append(signal)
    return found


def _frameworks_in_use(
    imported: Mapping[Framework, list[Signal]],
    former: Mapping[Framework, list[Signal]],
    declared: Sequence[Declared],
) -> Iterator[Technology]:
    signals = {framework: list(each) for framework, each in {**former, **imported}.items()}
    versions: dict[Framework, str | None] = {}
    for each in declared:
        framework = framework_of(each.package, each.family)
        # A manifest often still lists what the code has left behind.
        if framework and framework not in former:
            signals.setdefault(framework, []).append(
                Signal("manifest", each.package, each.manifest)
            )
            versions.setdefault(framework, each.version)
    for framework in sorted(signals, key=lambda each: each.name.lower()):
        yield Technology(
            framework.name,
            _few(signals[framework]),
            framework.category,
            versions.get(framework),
            framework.rivalry,
            framework.family,
        )


def _few(signals: Sequence[Signal]) -> tuple[Signal, ...]:
    by_type = grouped(dict.fromkeys(signals), lambda signal: signal.type)
    return tuple(signal for each in by_type.values() for signal in each[:_SIGNALS_KEPT])


def _described(found: CorrelatedTechnology) -> dict[str, Any]:
    return {
        "name": found.name,
        "category": found.technology.category,
        "version": found.technology.version,
        "confidence": found.level.lower(),
        "score": found.score,
        "sources": list(found.sources),
        "reasoning": found.reasoning,
    }
