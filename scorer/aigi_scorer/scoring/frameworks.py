"""The frameworks that reports name, each known by its modules."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from aigi_analyzers.languages import FAMILIES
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


def imports_in(entries: Sequence[Entry]) -> Iterator[tuple[Framework, str]]:
    """Each with the label of the entry that imports it."""
    for entry in entries:
        for dependency in entry.facts.dependencies if entry.facts else ():
            if framework := framework_of(dependency.module, FAMILIES[entry.snippet.language or ""]):
                yield framework, entry.label


def frameworks_imported(entries: Sequence[Entry]) -> list[str]:
    return sorted({framework.name for framework, _ in imports_in(entries)})


def technologies_named(entries: Sequence[Entry], declared: Sequence[Declared]) -> dict[str, Any]:
    """What `technologies_of` lists, with no evidence weighed."""
    languages = filter(is_code, {e.snippet.language or "text" for e in entries if e.is_code})
    listed = filter(None, (framework_of(each.package, each.family) for each in declared))
    frameworks = {*frameworks_imported(entries), *(each.name for each in listed)}
    return {
        "languages": [{"name": each} for each in sorted(languages)],
        "frameworks": [{"name": each} for each in sorted(frameworks, key=str.lower)],
    }
