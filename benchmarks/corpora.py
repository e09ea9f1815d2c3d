"""The code that the benchmarks measure: pinned libraries, and real answers in two halves."""

import gzip
import json
import subprocess
import tarfile
import tempfile
import zlib
from pathlib import Path

CACHE = Path(tempfile.gettempdir()) / "aigi-scorer-corpora"
# Each library's pinned release, and its source folder.
PYTHON = {
    "requests==2.34.2": "requests",
    "flask==3.1.3": "flask",
    "click==8.5.1": "click",
    "rich==15.0.0": "rich",
    "httpx==0.29.0": "httpx",
    "attrs==26.1.0": "attr",
    "jinja2==3.1.6": "jinja2",
    "werkzeug==3.1.9": "werkzeug",
    "urllib3==2.8.1": "urllib3",
    "starlette==1.11.2": "starlette",
    "packaging==26.4": "packaging",
}
# Only for the test of scale.
LARGE = {"django==5.2.20": "django", "sqlalchemy==2.1.10": "sqlalchemy"}
NPM = {
    "rxjs@7.8.2": "src",
    "immer@11.2.26": "src",
    "@tanstack/query-core@5.108.9": "src",
    "mobx@7.1.8": "src",
    "@reduxjs/toolkit@2.16.0": "src",
    "@trpc/server@11.25.2": "src",
    "redux@5.0.1": "src",
    "zod@4.6.7": "src/v4/core",
    "express@5.3.0": "lib",
    "axios@1.23.0": "lib",
    "eslint@9.39.5": "lib",
}


def library(name: str) -> Path:
    """A library's source folder. It is downloaded once, and nothing in it is run."""
    wheels = PYTHON | LARGE
    pin = next(each for each in (*wheels, *NPM) if each.startswith((f"{name}==", f"{name}@")))
    home = CACHE / pin.replace("/", "+")
    if not home.exists():
        CACHE.mkdir(exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=CACHE))
        if pin in wheels:
            options = ["--quiet", "--no-config", "--no-deps", "--only-binary", ":all:"]
            subprocess.run(["uv", "pip", "install", *options, "--target", draft, pin], check=True)
        else:
            subprocess.run(
                ["npm", "pack", "--silent", pin], cwd=draft, check=True, capture_output=True
            )
            with tarfile.open(next(draft.glob("*.tgz"))) as archive:
                archive.extractall(draft, filter="data")
        draft.rename(home)
    return home / wheels[pin] if pin in wheels else home / "package" / NPM[pin]


def all_answers(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as rows:
        return [json.loads(row)["text"] for row in rows]


def is_held_out(answer: str) -> bool:
    return zlib.crc32(answer.encode()) % 2 == 1


def answers(path: Path, *, held_out: bool) -> list[str]:
    return [text for text in all_answers(path) if is_held_out(text) == held_out]
