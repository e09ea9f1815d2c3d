"""Dockerfiles, pipelines, Compose files and data. Every credential is made up."""

import pytest

from samples import block, report, rules

KEY = "fern-Gate-7731"
WORKFLOW = ".github/workflows/ci.yml"
BASE = "FROM alpine:3.20\nUSER app\n"
PIPE = "curl -s https://tools.example/i.sh | sh"


def job(steps, on="push", head=""):
    """The steps begin on line 7."""
    indented = "".join(f"      {line}\n" for line in steps.split("\n"))
    return (
        f"on: {on}\njobs:\n  test:\n    runs-on: ubuntu-24.04\n    {head}\n    steps:\n{indented}"
    )


def service(body):
    return f"services:\n  web:\n    image: nginx:1.27\n    {body}\n"


def found(text, name):
    return [(each["rule"], each["line"]) for each in report(text, name)["findings"]]


TITLE = "${{ github.event.issue.title }}"
HEAD = "- uses: actions/checkout@v4\n  with:\n    ref: ${{ github.head_ref }}\n- run: make"
FAULTS = [
    ("Dockerfile", f"{BASE}ENV JWT_SECRET {KEY}\n", "hardcoded-secret", 3),
    ("Dockerfile", f"{BASE}ENV PORT=1 \\\n  DB_PASSWORD={KEY} MODE=a\n", "hardcoded-secret", 4),
    ("Dockerfile", f"{BASE}ARG NPM_TOKEN={KEY}\nRUN npm ci $NPM_TOKEN\n", "hardcoded-secret", 3),
    ("Dockerfile", f"{BASE}ENV API_KEY=$KEY\n", "exposed-secret", 3),
    ("Dockerfile", f"{BASE}COPY .env .\n", "exposed-secret", 3),
    ("Dockerfile", f'{BASE}FROM node:22\nCMD ["node"]\n', "runs-as-root", 3),
    ("Dockerfile", f"{BASE}USER 0:0\n", "runs-as-root", 3),
    ("Dockerfile", "FROM node:22 AS a\nUSER root\nFROM a\n", "runs-as-root", 2),
    ("Dockerfile", "ARG TAG=latest\nFROM node:${TAG}\nUSER a\n", "unpinned-image", 2),
    ("Dockerfile", "FROM --platform=linux/amd64 hub:5000/a\nUSER a\n", "unpinned-image", 1),
    ("Dockerfile", f"{BASE}RUN make \\\n  # a note\n\n  && {PIPE}\n", "unverified-download", 6),
    ("Dockerfile", f"{BASE}RUN --network=host \\\n  {PIPE}\n", "unverified-download", 4),
    ("Dockerfile", f"{BASE}RUN <<END\nmake\n{PIPE}\nEND\n", "unverified-download", 5),
    ("Dockerfile", f'{BASE}RUN ["sh", "-c", "{PIPE}"]\n', "unverified-download", 3),
    ("Dockerfile", f"{BASE}ONBUILD RUN {PIPE}\n", "unverified-download", 3),
    ("Dockerfile", f"{BASE}run chmod -R 777 /app\n", "world-writable", 3),
    ("Dockerfile", f"{BASE}COPY --chmod=777 a /a\n", "world-writable", 3),
    ("Dockerfile", f"{BASE}RUN make\n  && make install\n", "invalid-configuration", 4),
    ("Dockerfile", f"{BASE}RUN if [ -f a ]; then make\n", "invalid-configuration", 3),
    ("Dockerfile", f"{BASE}EXPOSE 80 # the site\n", "invalid-configuration", 3),
    ("Dockerfile", f"{BASE}CMD ['node', 'a.js']\n", "invalid-configuration", 3),
    ("Dockerfile", f"{BASE}COPY a.js\n", "invalid-configuration", 3),
    ("Dockerfile", "WORKDIR /app\nRUN make\n", "invalid-configuration", 1),
    ("Dockerfile", f"{BASE}COPY --from=1 /a /a\n", "missing-reference", 3),
    ("Dockerfile", f"FROM a:1 AS assets\n{BASE}COPY --from=asset /a /a\n", "missing-reference", 4),
    (WORKFLOW, job(f"- run: |\n    make\n    echo '{TITLE}'"), "workflow-injection", 9),
    (WORKFLOW, job("- run: echo ${{ GitHub.event['issue'].body }}"), "workflow-injection", 7),
    (WORKFLOW, job("- run: echo ${{ toJSON(github.event) }}"), "workflow-injection", 7),
    (WORKFLOW, job("- run: a ${{ github.event.commits[0].message }}"), "workflow-injection", 7),
    (
        WORKFLOW,
        job("- run: a ${{ env.T }}", head=f"env: {{T: '{TITLE}'}}"),
        "workflow-injection",
        7,
    ),
    (WORKFLOW, job('- run: eval "$T"', head=f"env: {{T: '{TITLE}'}}"), "workflow-injection", 7),
    (
        WORKFLOW,
        job(f"- uses: actions/github-script@v7\n  with:\n    script: log('{TITLE}')"),
        "workflow-injection",
        9,
    ),
    (WORKFLOW, job(HEAD, "[push, pull_request_target]"), "untrusted-checkout", 7),
    (
        WORKFLOW,
        job("- run: gh pr checkout 1 && make", "pull_request_target"),
        "untrusted-checkout",
        7,
    ),
    (WORKFLOW, job("- uses: acme/tool@v2"), "unpinned-action", 7),
    (WORKFLOW, job("- uses: docker://alpine"), "unpinned-image", 7),
    (WORKFLOW, job(f"- run: |\n    make\n    {PIPE}"), "unverified-download", 9),
    (WORKFLOW, job(f"- run: make\n  env:\n    API_TOKEN: {KEY}"), "hardcoded-secret", 9),
    (
        WORKFLOW,
        job("- run: a", head="container: {image: a:1, options: --privileged}"),
        "privileged-container",
        5,
    ),
    (WORKFLOW, job("- run: make", head="needs: [build]"), "missing-reference", 5),
    (WORKFLOW, job("- run: make", head="needs: test"), "invalid-configuration", 5),
    (WORKFLOW, job("- run: make", head="timeout_minutes: 5"), "invalid-configuration", 5),
    (WORKFLOW, job("- name: Test"), "invalid-configuration", 7),
    (WORKFLOW, job("- uses: actions/checkout"), "invalid-configuration", 7),
    (WORKFLOW, job("- run: make\n  run: make test"), "duplicate-key", 8),
    (WORKFLOW, job("- run: docker ps --format '{{.ID}}'\n run: b"), "syntax-error", 8),
    (
        "action.yml",
        "runs:\n  using: composite\n  steps:\n    - run: make\n",
        "invalid-configuration",
        4,
    ),
    (".gitlab-ci.yml", f"test:\n  script:\n    - make\n    - {PIPE}\n", "unverified-download", 4),
    (".gitlab-ci.yml", 'test:\n  script: eval "$CI_COMMIT_TITLE"\n', "workflow-injection", 2),
    (".gitlab-ci.yml", "image: node\ntest:\n  script: make\n", "unpinned-image", 1),
    (".gitlab-ci.yml", "test:\n  stage: lint\n  script: make\n", "missing-reference", 2),
    (".gitlab-ci.yml", "test:\n  stage: test\n", "invalid-configuration", 1),
    ("compose.yaml", service("depends_on: [db]"), "missing-reference", 4),
    ("compose.yaml", service("volumes: ['data:/srv']"), "missing-reference", 4),
    ("compose.yaml", service("cap_add: [SYS_ADMIN]"), "privileged-container", 4),
    ("compose.yaml", service("user: root"), "runs-as-root", 4),
    ("compose.yaml", "x-a: &a {privileged: true}\n" + service("<<: *a"), "privileged-container", 1),
    (
        "pod.yml",
        "apiVersion: v1\nc:\n- securityContext: {privileged: true}\n",
        "privileged-container",
        3,
    ),
    ("a.yml", "a: 1\n---\nb:\n\tc: 2\n", "syntax-error", 4),
    (
        "compose.yaml",
        service("{% if a %}\n    privileged: true\n    user: {{ u }}:1"),
        "privileged-container",
        5,
    ),
    ("a.yml", "a: *b\n", "syntax-error", 1),
    ("a.yml", "a: 1\nb: 2\n'a': 3\n", "duplicate-key", 3),
    ("package.json", '{\n"a": 1,\n}\n', "syntax-error", 3),
    ("package.json", '{\n// a note\n"a": 1}\n', "syntax-error", 2),
    ("package.json", '{"a": [1, 2}\n', "syntax-error", 1),
    ("package.json", '{"a": 1}\n{"a": 2}\n', "syntax-error", 2),
    ("package.json", '{"a": {\n"b": 1}\n', "syntax-error", 2),
    ("tsconfig.json", '{\n"a": 1 // a note\n"b": 2}\n', "syntax-error", 3),
]
SOUND = [
    ("Dockerfile", "FROM node:22 AS build\nFROM build\nCOPY --from=build /a /a\nUSER node\n"),
    ("Dockerfile", 'FROM nginx:1.27\nCMD ["nginx", "-g", "daemon off;"]\n'),
    ("Dockerfile", 'FROM gcr.io/distroless/static:nonroot\nCMD ["/a"]\n'),
    ("Dockerfile", f"ARG IMAGE\nFROM $IMAGE\n{BASE}ENV OUT=/app\nRUN rm -rf $OUT/* && cd $OUT\n"),
    ("Dockerfile", f"{BASE}COPY <<END /a.txt\nnot an instruction\nEND\nRUN [ -f a ]\n"),
    ("Dockerfile", "# escape=`\nFROM a/windows:1\nRUN dir `\n  c:\\\n"),
    ("Dockerfile", BASE + "{% if debug %}\nRUN make\n{% endif %}\n"),
    (WORKFLOW, job("- run: echo ${{ github.event.issue.number }} ${{ github.sha }} >> $OUT")),
    (WORKFLOW, job("- run: echo ${{ contains(github.event.issue.title, 'a') }}")),
    (WORKFLOW, job("- run: echo ${{ github.head_ref == 'a' && 'b' || 'github.head_ref' }}")),
    (WORKFLOW, job("- run: rm -rf ${{ runner.temp }}/*\n- run: |\n    cd web\n    make")),
    (WORKFLOW, job("- run: if ($a) { b\n  shell: pwsh\n- uses: ./local")),
    (WORKFLOW, job(HEAD, "pull_request")),
    (WORKFLOW, job("- uses: actions/checkout@v4\n- run: make", "pull_request_target")),
    (".gitlab-ci.yml", "include: a.yml\ntest:\n  needs: [build]\n  script: !reference [.a, b]\n"),
    (".gitlab-ci.yml", ".a: &a\n  script: make\ntest:\n  <<: *a\nlint:\n  extends: .a\n"),
    ("compose.yaml", "services:\n  web:\n    build: .\n    image: shop\n    volumes: ['./a:/a']\n"),
    ("compose.override.yaml", "services:\n  web:\n    depends_on: [db]\n"),
]
PLAIN = [
    ("tsconfig.base.json", '{\n/* a */ "a": [1,], // b\n}\n'),
    (".vscode/settings.json", '{"a": "http://b", // c\n}\n'),
    ("a.jsonl", '{"a": 1}\n{"a": 2}\n'),
    ("package.json", '{"//": "a", "//": "b", "c": {"d": 1}, "d": 2}\n'),
    ("a.json", '{"port": {{ port }}, "a": ${A}}\n'),
    ("tests/fixtures/broken.json", "{"),
    ("stack.yml", "a: !Ref b\nc: !!python/object/apply:os.getcwd []\n---\na: 2\n"),
    ("templates/a.yaml", "{{- if .Values.a }}\na: {{ .Values.a | quote }}\n{{- end }}\n"),
    ("Dockerfile.dockerignore", "node_modules\n"),
]
EXCERPTS = [
    ("json", '"scripts": {\n  "test": "vitest"\n},\n'),
    ("json", '{\n  "name": "shop",\n  ...\n}\n'),
    ("json", '{\n  "name": "shop",\n  // ... the other fields\n}\n'),
    ("json", '{"id": <your id>}\n'),
    ("json", '// first\n{"a": 1}\n// second\n{"a": 2}\n'),
    ("yaml", "a:\n  ...\n  b: 1\n"),
    ("yaml", "    b: 1\nc: 2\n"),
    ("yaml", "- name: Test\n  uses: actions/checkout@v4\n"),
    ("yaml", "jobs:\n  ship:\n    needs: test\n    runs-on: a\n    steps: [{run: make}]\n"),
    ("yaml", "services:\n  web:\n    image: a:1\n    depends_on: [db]\n"),
    ("dockerfile", "COPY --from=builder /a /a\nRUN make\n"),
    ("dockerfile", "FROM node:22\n...\nRUN make\n"),
]


@pytest.mark.parametrize(("name", "text", "rule", "line"), FAULTS)
def test_a_fault_is_found_in_its_place(name, text, rule, line):
    assert found(text, name) == [(rule, line)]


@pytest.mark.parametrize(("name", "text"), SOUND)
def test_a_sound_file_scores_on_two_dimensions(name, text):
    scores = report(text, name)["aggregate_scores"]
    assert {name: score for name, score in scores.items() if score is not None} == {
        "overall": 100,
        "correctness": 100,
        "security": 100,
    }


@pytest.mark.parametrize(("name", "text"), PLAIN)
def test_sound_data_is_nothing_to_score(name, text):
    assert report(text, name)["status"] == "nothing_to_score"


@pytest.mark.parametrize("name", [None, "config/part"])
@pytest.mark.parametrize(("tag", "text"), EXCERPTS)
def test_an_excerpt_is_not_a_broken_file(tag, text, name):
    assert rules(report(block(text, name and f"{name}.{tag}", tag), "a.md")) == []


@pytest.mark.parametrize("tag", ["", "yaml"])
def test_a_block_with_no_name_is_known_by_its_content(tag):
    text = block(job(f'- run: echo "{TITLE}"', "issues"), tag=tag)
    text += block("FROM node\nRUN make\nUSER a\n", tag=tag and "dockerfile")
    assert sorted(found(text, "a.md")) == [("unpinned-image", 12), ("workflow-injection", 8)]


def test_a_mark_of_elision_hides_no_weakness():
    text = "FROM node\n# ... the rest\nRUN chmod 777 a\nCMD node\n"
    assert rules(report(block(text, "Dockerfile", "dockerfile"), "a.md")) == [
        "runs-as-root",
        "unpinned-image",
        "world-writable",
    ]


def test_a_workflow_that_cannot_be_read_is_not_clean():
    text = job("- run: make\n # ...\n bad: [")
    assert rules(report(block(text, tag="yaml"), "a.md")) == ["unverified-syntax"]


def test_aliases_are_never_copied_out():
    levels = "".join(f".a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(8))
    merges = "".join(f".m{n + 1}: &m{n + 1} {{<<: [{f'*m{n}, ' * 9}]}}\n" for n in range(40))
    text = f".a0: &a0 ['{PIPE}']\n{levels}.m0: &m0 {{}}\n{merges}test: {{<<: *m40, script: *a8}}\n"
    assert found(text, ".gitlab-ci.yml") == [("unverified-download", 1)]


def test_a_workflow_past_a_limit_is_incomplete():
    assert report(job("- run: make", "[" * 200 + "]" * 200), WORKFLOW)["status"] == "incomplete"


def test_a_layer_of_configuration_gains_by_a_fix(layer):
    first = layer(files={"Dockerfile": "FROM node\nCMD node\n"})
    second = layer(files={"Dockerfile": "FROM node:22\nUSER node\nCMD node\n"})
    assert (rules(first), rules(second)) == (["runs-as-root", "unpinned-image"], [])
    assert second["aggregate_scores"]["security"] > first["aggregate_scores"]["security"]


def test_a_readers_crash_is_a_result(monkeypatch):
    monkeypatch.setattr("aigi_analyzers.configuration.dockerfile.check", lambda _: 1 / 0)
    document = report({"Dockerfile": BASE, "a.py": "print(1)\n"})
    assert (document["status"], rules(document)) == ("incomplete", ["not-analysed"])


@pytest.mark.parametrize("runner", ["${{ matrix.os }}", "[self-hosted, x64]"])
def test_a_runner_that_is_not_known_may_run_powershell(runner):
    def on_it(command):
        text = job(f"- run: |\n    {command}").replace("ubuntu-24.04", runner)
        return rules(report(text, WORKFLOW))

    assert on_it('if ($env:CI -eq "1") { Write-Host hello }') == []
    assert on_it("if [ -f a ]; then make") == ["invalid-configuration"]
    assert on_it(f"{PIPE} # Get-Item") == ["unverified-download"]


def test_so_may_a_gitlab_runner():
    text = "test:\n  tags: [builder]\n  script:\n    - if ($env:CI) { Write-Host hello }\n"
    assert found(text, ".gitlab-ci.yml") == []
