"""Where an import leads."""

import pytest

from aigi_scorer.pipeline.checking import check_texts
from aigi_scorer.settings import Settings

PROJECT = {
    "requirements.txt": "PyYAML==6.0\nredis\n",
    "package.json": '{"dependencies": {"@gear/box": "1.0.0", "left-pad": "1.0.0"}}',
    "go.mod": "module example.com/shop\n\nrequire github.com/pkg/errors v0.9.1\n",
    "main.py": "print(1)",
    "shop/__init__.py": "",
    "shop/till.py": "print(2)",
    "adapters/redis.py": "print(3)",
    "web/main.js": "console.log(1);",
    "web/cart.js": "console.log(2);",
    "main.go": "package main\nfunc main() {}",
    "errors/errors.go": "package errors\nfunc New() {}",
}


@pytest.fixture(scope="module")
def program():
    return check_texts([PROJECT], Settings())[0].program


@pytest.mark.parametrize(
    ("importer", "module", "wanted"),
    [
        ("main.py", "shop.till", "shop/till.py"),
        ("shop/till.py", ".", "shop/__init__.py"),
        ("main.py", "yaml", "package"),
        ("main.py", "redis", "package"),
        ("main.py", "os.path", "standard library"),
        ("main.py", "shop.gone", "nothing"),
        ("shop/till.py", ".gone", "nothing"),
        ("main.py", "numpy", "unknown"),
        ("web/main.js", "./cart", "web/cart.js"),
        ("web/main.js", "@gear/box/lid", "package"),
        ("web/main.js", "fs/promises", "standard library"),
        ("web/main.js", "./gone.js", "nothing"),
        ("web/main.js", "./style.css", "unknown"),
        ("main.go", "example.com/shop/errors", "errors/errors.go"),
        ("main.go", "github.com/pkg/errors", "package"),
        ("main.go", "errors", "standard library"),
    ],
)
def test_where_an_import_leads(program, importer, module, wanted):
    names = [entry.name for entry in program.entries]
    found = program.linked.graph.symbols.imports.resolve(names.index(importer), module)
    assert ([names[each] for each in found.sources] or [found.kind]) == [wanted]
