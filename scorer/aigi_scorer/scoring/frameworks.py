"""The frameworks and test runners that we know, and the modules that give each away."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Framework:
    name: str
    category: str
    rivalry: str | None
    """Frameworks with one rivalry do the same job, so a file uses only one of them."""
    family: str | None
    """A framework and the one that it is built on are no rivals."""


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
}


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
    if family == "python":
        return _BY_MODULE.get((family, module.partition(".")[0]))
    steps = module.split("/")
    return _BY_MODULE.get((family, "/".join(steps[: 2 if module.startswith("@") else 1])))
