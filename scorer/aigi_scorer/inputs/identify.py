"""Languages by name: from a fence's tag, a path, a shebang or a sentence."""

import re

from aigi_analyzers.regexes import regex

# A line or two of these may be a whole program, with nothing in it to tell the language by.
SCRIPTED = ("python", "javascript", "typescript")
COMPILED = ("java", "csharp", "c", "cpp", "go", "rust")
# The languages whose syntax we can check, and so mend.
PARSED = (*SCRIPTED, *COMPILED, "shell")


def _table(rows: str) -> dict[str, str]:
    """Rows of `language: word word`, set apart by `;`, as a map from word to language."""
    pairs = (row.split(":") for row in rows.split(";"))
    return {word: name.strip() for name, words in pairs for word in words.split()}


_EXTENSIONS = _table(
    """python: py pyw pyi; javascript: js jsx mjs cjs; typescript: ts tsx mts cts; go: go;
    java: java; rust: rs; c: c h; cpp: cpp cc cxx hpp hh hxx ino; csharp: cs; ruby: rb; php: php;
    shell: sh bash zsh ksh bats; powershell: ps1 psm1; batch: bat cmd; kotlin: kt kts;
    swift: swift; scala: scala; dart: dart; lua: lua; perl: pl pm; r: r; julia: jl; sql: sql;
    haskell: hs; elixir: ex exs; erlang: erl hrl; clojure: clj cljs; ocaml: ml;
    fish: fish; fsharp: fs fsx; zig: zig;
    solidity: sol; groovy: groovy gvy; vue: vue; svelte: svelte; gdscript: gd; vb: vb vbs;
    objective-c: m mm; assembly: asm; glsl: glsl; cuda: cu; nix: nix; hcl: tf hcl; cmake: cmake;
    html: html htm; css: css scss sass less; json: json jsonl jsonc json5 tfstate;
    yaml: yaml yml;
    pem: pem key p8 ppk; tfvars: tfvars;
    toml: toml; ini: ini cfg conf env properties; xml: xml svg xsd plist csproj config;
    csv: csv tsv;
    markdown: md markdown mdx; rst: rst; latex: tex; text: txt; output: log; diff: diff patch;
    graphql: graphql gql; protobuf: proto; notebook: ipynb; dockerfile: dockerfile; makefile: mk;
    gradle: gradle; fortran: f90 f95 f03 f08 f77 f; cobol: cbl cob; gherkin: feature;
    plsql: pks pkb pls plb pck; twig: twig; structured-text: st; ttcn: ttcn; tnsdl: sdl"""
)
_FILE_NAMES = _table(
    """dockerfile: dockerfile containerfile; makefile: makefile gnumakefile; ruby: gemfile rakefile;
    cmake: cmakelists.txt; groovy: jenkinsfile; ini: .env .editorconfig .flake8 .npmrc .pypirc
    procfile;
    text: .gitignore .dockerignore .gitattributes; shell: .bashrc .zshrc .profile .envrc;
    pem: id_rsa id_dsa id_ecdsa id_ed25519;
    gomod: go.mod go.sum go.work; json: .eslintrc .prettierrc .babelrc"""
)
_TAGS = _EXTENSIONS | _table(
    """python: python3 python2 py3 pycon ipython ipython3 python-repl pyrepl doctest;
    javascript: node nodejs es6 ecmascript react javascriptreact; typescript: typescriptreact;
    go: golang; cpp: c++ arduino; csharp: c#; fsharp: f#;
    objective-c: objc objectivec; vb: vb.net vba;
    shell: console terminal shell-session shellsession sh-session shellscript; powershell: pwsh ps;
    sql: mysql postgresql postgres psql sqlite tsql; hcl: terraform; matlab: octave;
    dockerfile: docker; makefile: make; ini: dotenv config; latex: math katex;
    text: plaintext plain none raw code nohighlight; diff: udiff;
    output: out stdout stderr logs traceback pytb error result"""
)
_INTERPRETERS = _table(
    """python: python pypy uv; javascript: node nodejs bun; typescript: ts-node tsx deno;
    shell: sh bash zsh ksh dash; fish: fish; ruby: ruby; perl: perl; php: php; lua: lua; r: rscript;
    powershell: pwsh; julia: julia"""
)
_DATA = frozenset(
    """json yaml toml ini xml csv graphql protobuf notebook mermaid dot plantuml regex http bibtex
    gitignore nginx apache gomod pem tfvars""".split()
)
CONFIGURATION = ("json", "yaml", "toml", "ini", "xml", "nginx", "apache", "http", "pem", "tfvars")
SCRIPTS = ("powershell", "batch", "dockerfile", "makefile", "hcl", "gradle", "fish")
PAGES = ("html", "vue", "svelte")
# These go with a program, and say little about whether it was understood.
_COMPANIONS = (*SCRIPTS, *PAGES, "css", "sql", "cmake")
_PROSE = frozenset(["markdown", "rst", "latex", "text", "pseudocode", "pseudo"])
_OBJECTIVE_C = regex(r"^[ \t]*(?:#i(?:mport|nclude)|@i\w+ |[-+] ?\(\w)", re.MULTILINE)
# The first lines of a polyglot hand the file to its real interpreter.
_RUNS_ITSELF = regex(r"exec\b.*\$\{?0")
_REFLECTION = regex(r"(?:^|/)reflections?[_ -][^/]*$", re.IGNORECASE)
_NAMED_IN_PROSE = regex(
    r"(?<![\w.])(Python|JavaScript|TypeScript|Java|C\+\+|C#|Rust|Golang"
    r"|(?-i:(?<=in )(?:Go|C)(?![+#-]))|Ruby|PHP|Kotlin|Swift|SQL"
    r"|Bash|PowerShell|Lua|MATLAB|Perl|Scala|Haskell|Julia)(?!\w)",
    re.IGNORECASE,
)


def language_of_path(path: str) -> str | None:
    name = path.replace("\\", "/").rpartition("/")[2].lower()
    stem, dot, extension = name.rpartition(".")
    if name in _FILE_NAMES:
        return _FILE_NAMES[name]
    if name.endswith(".gradle.kts"):
        return "gradle"
    if dot and extension in _EXTENSIONS:
        return _EXTENSIONS[extension]
    # As in `Dockerfile.dev` and `.env.production.local`.
    return _FILE_NAMES.get(".env" if name.startswith(".env.") else stem)


def language_of_file(path: str, text: str) -> str | None:
    """By its name, unless a shell is to run it. MATLAB and Objective-C share an extension."""
    language = language_of_path(path)
    if language_of_shebang(text) == "shell" and is_program_language(language):
        return language if _RUNS_ITSELF.search(text[:1000]) else "shell"
    is_matlab = language == "objective-c" and not _OBJECTIVE_C.search(text)
    return "matlab" if is_matlab else language


def language_of_shebang(text: str) -> str | None:
    """Or of the line that starts a key, whose file has no suffix either."""
    if text.startswith("-----BEGIN "):
        return "pem"
    if not text.startswith("#!"):
        return None
    words = text[2:200].partition("\n")[0].split()
    programs = (word.rpartition("/")[2].lower().rstrip("0123456789.") for word in words)
    return next((_INTERPRETERS[name] for name in programs if name in _INTERPRETERS), None)


def language_of_tag(tag: str) -> str | None:
    """A tag that we do not know stands as the language's name."""
    tag = tag.lower().removeprefix("language-").removeprefix("lang-")
    if tag in _TAGS:
        return _TAGS[tag]
    return tag if re.fullmatch(r"[a-z][a-z0-9+#-]{0,24}", tag) else None


def is_known(language: str | None) -> bool:
    return language in _TAGS.values()


def language_of_prose(sentence: str) -> str | None:
    """The language that a sentence names, if it names just one."""
    named = {language_of_tag(word) for word in _NAMED_IN_PROSE.findall(sentence)}
    return named.pop() if len(named) == 1 else None


def is_manual(path: str) -> bool:
    """A document that tells of a project, and whose blocks are examples."""
    return re.search(r"(?i)(?:^|/)(?:readme|changelog|contributing|docs?/)", path) is not None


def is_answer(name: str) -> bool:
    """Markdown whose code is its author's own. A reflection only quotes."""
    return language_of_path(name) == "markdown" and not _REFLECTION.search(name)


def is_code(language: str | None) -> bool:
    """Whether it is a programming language, as against data or prose."""
    return language is not None and why_not_code(language) is None


def is_program_language(language: str | None) -> bool:
    return is_code(language) and language not in _COMPANIONS


def why_not_code(language: str) -> str | None:
    if language in _DATA:
        return f"data ({language}), not code"
    if language in _PROSE:
        return "prose, not code"
    if language == "diff":
        return "a diff of something that is not code"
    return "a log or a program's output, not code" if language == "output" else None


def family(language: str) -> tuple[str, ...]:
    """The languages whose code may pass for each other's."""
    pairs = (("javascript", "typescript"), ("c", "cpp"))
    return next((pair for pair in pairs if language in pair), (language,))
