"""Read the model-labelled pairs: unsafe code, and a safe twin that differs as little as it can.

A pair starts at `=== RULE FILE [PRELUDE]`, and a further file of it at `--- FILE`. Where the twins
differ the text has `⟦unsafe¦safe⟧`. A `·` is dropped: it keeps made-up tokens apart in the file.
"""

import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "tests" / "fixtures" / "security"
_CHOICE = re.compile("⟦(.*?)¦(.*?)⟧", re.DOTALL)
_PRELUDES = {
    "flask": "from flask import Flask, abort, jsonify, redirect, request, send_file\n"
    "app = Flask(__name__)\n",
    "fastapi": "from fastapi import Depends, FastAPI, HTTPException, Query, Request\n"
    "app = FastAPI()\n",
    "django": "from django.db import connection\n"
    "from django.http import Http404, HttpResponse, JsonResponse\n",
    "express": 'const express = require("express");\nconst app = express();\n',
    "fastify": 'const fastify = require("fastify")();\n',
}


@dataclass(frozen=True)
class Pair:
    label: str
    rule: str
    unsafe: dict[str, str]
    safe: dict[str, str]

    @property
    def family(self) -> str:
        suffixes = {Path(name).suffix for name in self.unsafe}
        if suffixes & {".js", ".jsx", ".ts", ".tsx"}:
            return "JavaScript"
        return "Python" if ".py" in suffixes else "other"


def pairs_in(part: str) -> list[Pair]:
    text = (FOLDER / f"{part}.txt").read_text(encoding="utf-8").replace("·", "")
    pairs = []
    for number, entry in enumerate(re.split(r"(?m)^=== ", text)[1:], 1):
        rule, _, rest = entry.partition(" ")
        files = {}
        for file in re.split(r"(?m)^--- ", rest):
            head, _, body = file.partition("\n")
            name, _, prelude = head.partition(" ")
            files[name] = (_PRELUDES[prelude] if prelude else "") + body
        unsafe, safe = (
            {name: _CHOICE.sub(side, body) for name, body in files.items()}
            for side in (r"\1", r"\2")
        )
        pairs.append(Pair(f"{part}-{number}-{rule}", rule, unsafe, safe))
    return pairs
