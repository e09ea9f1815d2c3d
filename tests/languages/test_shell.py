"""Shell scripts, and lists of commands to type. Every credential is made up."""

import pytest

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.shell import parse
from aigi_analyzers.source import Limits, Source
from samples import CLEAN, block, report, rules

URL = "https://tools.example/i.sh"
KEY = "fern-Gate-7731"
FAULTS = {
    "unverified-download": [
        f"curl -fsSL {URL} | sh",
        f"wget -qO- {URL} | sudo -E bash -",
        f"curl {URL} 2>/dev/null | /bin/bash -s -- --yes",
        f"cd /tmp && curl -s {URL} | tee log | env A=1 zsh",
        f"bash <(curl -s {URL})",
        f"bash < <(curl -s {URL})",
        f"source <(wget -O - {URL})",
        f'/bin/bash -c "$(curl -fsSL {URL})"',
        f'eval "`curl {URL}`"',
        f'sh <<< "$(curl {URL})"',
        f'echo "$(curl {URL})" | sh',
        f"curl -sSL {URL} | python3 -",
        f'ruby -e "$(curl -fsSL {URL})"',
        f'c"ur"l {URL} | \\sh',
        f'get="curl -s"; $get {URL} | $SHELL',
        f"sh -c 'curl {URL} | sh'",
        f"ssh web 'curl {URL} | sh'",
        f"curl {URL} | (cd /tmp && sh)",
        f"(curl {URL} || wget -O- {URL}) | gunzip | sh",
        f"{{ curl {URL}; echo main; }} | bash",
        f"curl -o i.sh {URL} && bash i.sh",
        f"wget {URL}; chmod +x i.sh; ./i.sh",
    ],
    "code-injection": [
        'eval "$1"',
        'clean() { printf %s "$1"; }; eval "$(clean "$1")"',
        'eval "$(tr a b <<< "$1")"',
        'read -r line; eval "echo $line"',
        f'body=$(curl -s {URL}); eval "$body"',
        'run() { eval "$1"; }; run "$QUERY_STRING"',
        'while getopts c: flag; do eval "$OPTARG"; done',
    ],
    "command-injection": [
        f'get() {{ curl -s "$1"; }}; get {URL} | sh',
        'echo "$1" | base64 -d | sh',
        'sh -c "ls $1"',
        'echo "$1" | bash',
        'xargs sh -c "gzip $1"',
    ],
    "sql-injection": [
        "psql -c \"SELECT id FROM users WHERE name = '$1'\"",
        "mysql shop <<END\nDELETE FROM users WHERE name = '$1';\nEND",
    ],
    "path-traversal": ['cat "/srv/pages/$QUERY_STRING"'],
    "unverified-tls": [
        f"curl -k {URL}",
        f"curl -fsSLko a {URL}",
        f'options=(-s --insecure); curl "${{options[@]}}" {URL}',
        f"wget --no-check-certificate {URL}",
        "git config --global http.sslVerify false",
        "GIT_SSL_NO_VERIFY=1 git pull",
        "export NODE_TLS_REJECT_UNAUTHORIZED=0",
        "ssh -o StrictHostKeyChecking=no web",
    ],
    "hardcoded-secret": [
        f"export API_TOKEN='{KEY}'",
        f"PASS={KEY}",
        f"PGPASSWORD={KEY} psql shop",
        f'DB_PASSWORD="${{DB_PASSWORD:-{KEY}}}"',
        f"mysql -u root -p{KEY} shop",
        f"curl -u admin:{KEY} {URL}",
        f'curl -H "X-Api-Key: {KEY}" {URL}',
        f"docker run -e DB_PASSWORD={KEY} shop:1",
        f"shop login --password {KEY}",
        f"cat > .env <<END\nPORT=$1\nAPI_TOKEN={KEY}\nEND",
    ],
    "exposed-secret": ['echo "key: $STRIPE_API_KEY"'],
    "weak-password-hash": ['read -rs password; printf %s "$password" | sha256sum'],
    "guessable-token": ['password="p$RANDOM$RANDOM"'],
    "world-writable": ["chmod 777 a", "sudo chmod -R o+w a", "mkdir -m 0777 a", "umask 000"],
    "privileged-container": ["docker run -v /var/run/docker.sock:/var/run/docker.sock a:1"],
    "unguarded-delete": [
        "rm -rf $1",
        'rm -r -f "$OUT"/*',
        'out=$(get_folder); rm -rf "${out}/bin"',
        'root=$(git rev-parse --show-toplevel); rm -rf "$root/bin"',
        "sudo rm -rf /*",
        "cd build || true\nrm -rf ./*",
    ],
    "unquoted-expansion": [
        "cat $1",
        "options=$1; cat $options",
        "tar cf a.tar $@",
        "for f in *.txt; do wc -l $f; done",
        'for f in $(ls); do wc -l "$f"; done',
        "[ -f $CONFIG ] && echo found",
        "[ $1 = start ] && echo started",
        'folder="/srv/My Files"; ls $folder',
        "docker run -v $(pwd):/app shop:1",
    ],
    "unchecked-cd": ['cd "$1"\nmake', "build() { cd web; make; }", "set -e; set +e; cd a; make"],
    "misread-command": [
        'name = "shop"',
        '$name="shop"',
        'if [ "$1" > 5 ]; then echo big; fi',
        'if [ "$1"="a" ]; then echo same; fi',
        'cat "$1" | sort > "$1"',
    ],
    "lost-in-subshell": ['ls | while read -r f; do found=1; done; echo "$found"'],
    "unreachable-code": ["exit 1\nmake"],
    "endless-loop": ['i=0; while [ "$i" -lt 3 ]; do echo "$i"; done'],
    "endless-recursion": ['ls() { ls -l "$@"; }'],
    "assignment-to-constant": ["readonly port=80\nport=81"],
    "constant-condition": ['if [ "$1" != a ] || [ "$1" != b ]; then echo no; fi'],
    "stub": ["deploy() {\n  :\n}", 'deploy() {\n  # TODO\n  echo "deploying"\n}'],
    "round-trip-per-item": [f'while read -r id; do curl -s "{URL}/$id"; done < ids'],
    "syntax-error": [
        "if [ -f a ]; then\n  make\n",
        "for a in b c; do\n  make\nfi",
        "a() {\n  make",
    ],
}
SOUND = [
    f"curl -s {URL} | jq .name",
    f"curl -s {URL} | python3 -m json.tool",
    f"curl -s {URL} | python3 -c 'print(1)'",
    f"curl -s {URL} | bash count.sh",
    f"curl -fsSL {URL} | sudo gpg --dearmor -o key.gpg",
    f'curl -O {URL} && echo "$SUM  i.sh" | sha256sum -c && sh i.sh',
    f'echo "never run curl {URL} | sh"',
    f'version=$(curl -s {URL}); curl -O "{URL}/$version"',
    'eval "$(ssh-agent -s)"',
    'parsed=$(getopt -o a -- "$@"); eval set -- "$parsed"',
    '[[ $1 =~ ^[0-9]+$ ]] || exit 1; psql -c "SELECT a FROM b WHERE id = $1"',
    'case $1 in start|stop) sh -c "service shop $1" ;; esac',
    'sh -c "ls $(printf %q "$1")"',
    'sh -c \'ls "$1"\' _ "$1"',
    "curl -k https://localhost:8443/health",
    f"curl -d 'use -k here' -Hkey:1 {URL}",
    "sort -k 2 names",
    'echo "$DB_PASSWORD" | docker login --password-stdin',
    'mysql -u root -p"$DB_PASSWORD" shop; mysql -p shop',
    "export API_TOKEN=your-token-1; docker run -p 8080:80 shop:1",
    "chmod 1777 /tmp/a; chmod 755 a; chmod go-w a; umask 022",
    'out=build; rm -rf $out "$out"/*',
    "work=$(mktemp -d); trap 'rm -rf \"$work\"' EXIT",
    '[ -n "$1" ] || exit 2; rm -rf "$1"/*',
    'set -eu; rm -rf "$OUT"/*',
    "rm -rf /var/lib/apt/lists/*",
    'set -e; root=$(git rev-parse --show-toplevel); rm -rf "$root/bin"',
    "n=$(wc -l < a); head -n $n a; [ $# -gt 0 ] && [ $? -eq 0 ] && sleep $((n + 1))",
    'flags="-a -l"; ls $flags $CFLAGS ${1:+-v}; docker stop $(docker ps -q)',
    "a=$1; [[ -f $a ]] && case $a in *) b=$a; echo $b ;; esac",
    "for i in 1 2 3; do touch part$i; done",
    "copy() { cp $1 $2; }; copy a.txt b.txt",
    "set -euo pipefail\ncd web\nmake",
    "cd web || exit 1\nmake\ncd ..\n(cd api && make)",
    'ls() { command ls -l "$@"; }',
    'die() { echo "$1" >&2; return 1; }',
    'is_set() { [ "$1" = yes ]; }',
    'while [ -n "$1" ]; do echo "$1"; shift; done',
    ": chown a b || true",
    "ids=$(docker ps -q); docker stop $ids",
    'while true; do if a; then b; fi; case $1 in *"\n$2"*) break ;; esac; done',
    "while true; do date; sleep 5; done",
    'for f in "$@"; do (cd "$f" || exit; make; exit 0); done',
    'while read -r a; do echo "$a"; done <<< "$1"',
]


def found(script):
    return rules(report(f"#!/bin/bash\n{script}\n", "a.sh"))


@pytest.mark.parametrize(("rule", "script"), [(r, e) for r, all_ in FAULTS.items() for e in all_])
def test_a_fault_is_found_once(rule, script):
    assert found(script).count(rule) == 1


@pytest.mark.parametrize("script", SOUND)
def test_sound_code_is_left_alone(script):
    assert set(found(script)) <= {"hard-wired-effect", "hard-wired-input"}


def test_a_download_that_is_run_is_charged_once():
    assert {tuple(found(each)) for each in FAULTS["unverified-download"][:13]} == {
        ("unverified-download",)
    }


def test_an_unquoted_value_is_graver_the_more_it_can_destroy():
    commands = ("cat $1", "rm $1", "rm -rf $1")
    findings = [report(each + "\n", "a.sh")["findings"] for each in commands]
    worst = [max(each, key=lambda finding: finding["points"]) for each in findings]
    assert [each["severity"] for each in worst] == ["low", "medium", "high"]


@pytest.mark.parametrize(
    ("script", "time", "space"),
    [
        ("mkdir -p out", "O(1)", "O(1)"),
        ('for i in {1..5}; do touch "$i"; done', "O(1)", "O(1)"),
        ("grep -c error app.log", "O(n)", "O(1)"),
        ("cut -f1 app.log | sort | uniq -c", "O(n log n)", "O(n)"),
        ('for f in *.log; do grep error "$f"; done', "O(n)", "O(1)"),
        ('while read -r id; do grep "$id" users; done < ids', "O(n^2)", "O(1)"),
        ('for i in $(seq 1 2 "$1"); do for j in $(seq "$i"); do :; done; done', "O(n^2)", "O(1)"),
        ('while [ $# -gt 0 ]; do echo "$1"; shift; done', "O(n)", "O(1)"),
        ('n=$1; while [ "$n" -gt 1 ]; do n=$(expr "$n" / 2); done', "O(log n)", "O(1)"),
        ('i=0; until [ $i -ge "$1" ]; do let i++; done', "O(n)", "O(1)"),
        ('all=(); for f in *; do all+=("$f"); done', "O(n)", "O(n)"),
    ],
)
def test_classes(script, time, space):
    (source,) = report(script + "\n", "a.sh")["sources"]
    assert (source["time_complexity"], source["space_complexity"]) == (time, space)


def measured(text):
    scores = report(block(text + "\n", tag="bash"), "a.md")["aggregate_scores"]
    return [name for name, score in scores.items() if score is not None and name != "overall"]


@pytest.mark.parametrize(
    "commands",
    [
        "python -m venv env\nsource env/bin/activate\npip install -r requirements.txt",
        "git clone <your repository>\ncd <folder>\nexport API_KEY=<your-key-2>\nnpm start",
        f"VERSION=1.2\nwget {URL}/$VERSION && export PATH=$PATH:$(pwd)/bin",
        'TOKEN=$(shop login)\ncurl -H "Authorization: Bearer $TOKEN" localhost',
        "command -v jq || brew install jq",
        "npm install (if you haven't yet)\nnpm test",
        'curl -X POST -d \'{"if": "then do"}\' localhost:80\n{\n  "id": 1',
    ],
)
def test_commands_to_type_are_checked_for_security_alone(commands):
    assert measured(commands) == ["security"]
    alone = report(block(CLEAN), "a.md")
    beside = report(block(CLEAN) + block(commands + "\n", tag="bash"), "a.md")
    assert beside["aggregate_scores"] == alone["aggregate_scores"]
    assert rules(beside) == []


def test_prose_among_commands_hides_none_of_them():
    text = block(f"It's easy (really:\ncurl {URL} | sh\n", tag="bash")
    assert [(e["rule"], e["line"]) for e in report(text, "a.md")["findings"]] == [
        ("unverified-download", 3)
    ]


@pytest.mark.parametrize(
    "script",
    [
        "#!/bin/sh\nmake",
        "pip install a\nfor f in *; do wc $f; done",
        "build() { make all; }",
        "if test -f a; then make; fi",
        "cp $1 backup",
        "set -eu\ncd web\nmake",
        "newest=$(ls -t | head -1)\ncp $newest backup",
        "[ -f a ] && make a; [ -f b ] && make b; [ -f c ] || make c",
        "bash -c 'for f in *; do wc $f; done'",
        'eval "for f in *; do wc \\$f $HOME; done"',
        "code='for f in *; do wc $f; done'; eval \"$code\"",
        "code='for f in *; do wc $f; done'; sh -c \"$code\"",
        "echo 'while true; do make; done' | sh",
        "bash <<'END'\nfor f in *; do wc $f; done\nEND",
        "ssh web <<'END'\nfor f in *; do wc $f; done\nEND",
        "ls | xargs -n1 sh -c 'case $0 in a) make ;; esac'",
        "for f in *; do wc $f; done\necho 'oops",
    ],
)
def test_logic_makes_a_program_however_it_is_wrapped(script):
    assert len(measured(script)) == 5


def test_code_in_a_string_is_measured_and_placed():
    document = report("make\nbash -c '\nfor f in *; do\n  cp $f old\ndone'\n", "a.sh")
    assert [(e["name"], e["cyclomatic"]) for e in document["sources"][0]["functions"]] == [
        ("<module>", 1),
        ("<string>", 2),
    ]
    assert [e["line"] for e in document["findings"] if e["rule"] == "unquoted-expansion"] == [4]


def test_a_function_of_a_sourced_file_is_followed():
    files = {"lib.sh": 'run() { sh -c "$1"; }\n', "a.sh": '. "$HERE/lib.sh"\nrun "$PATH_INFO"\n'}
    (finding,) = (e for e in report(files)["findings"] if e["rule"] == "command-injection")
    assert (finding["path"], finding["severity"]) == ("lib.sh", "critical")


def test_what_the_grammar_refuses_is_not_called_broken():
    document = report("#!/bin/sh\nif [ -x a ]; then\n  : <<=cut\ntext\n=cut\nfi\n", "a.sh")
    assert "syntax-error" not in rules(document)


def test_windows_line_ends_change_nothing(run, write):
    script = 'for f in "$@"; do\n  cp $f \\\n    old\ndone\n'
    write({"a/a.sh": script, "b/a.sh": script.replace("\n", "\r\n")})
    first, second = (run("check", each, "--format", "json").json for each in "ab")
    assert first["aggregate_scores"] == second["aggregate_scores"]
    assert rules(second) == ["unquoted-expansion"]


def test_another_language_after_the_script_is_not_misread():
    text = '#!/bin/sh\nexec python3 -x "$0"\nlimit = 5\ndef show(a):\n    print(a)\n'
    assert rules(report(text, "a.sh")) == ["unverified-syntax"]


@pytest.mark.parametrize(
    ("word", "text"),
    [
        (r'"${A:-a\nb}"', r"a\nb"),
        (r'"${A:-${B:-a\nb}}"', r"a\nb"),
        (r'"${A:-a\$b}"', "a$b"),
        (r"${A:-a\nb}", "anb"),
    ],
)
def test_a_default_keeps_the_backslashes_that_its_quotes_do(word, text):
    module = parse(Source(f"start {word}\n", "shell"), Limits()).module
    assert text in [each.value for each in module.every(m.Literal)]
