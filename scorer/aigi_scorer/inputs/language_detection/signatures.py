"""What each language looks like: patterns for lines stripped of their indentation.

A telling pattern belongs to one language. A suggestive one is shared with a few others.
"""

from msgspec import Struct


class Signature(Struct, frozen=True):
    telling: tuple[str, ...]
    suggestive: tuple[str, ...] = ()


SIGNATURES = {
    "python": Signature(
        (
            r"^(?:async )?def \w+(?:\[.*\])?\((?:.*\)(?: ?->.*)?:|.*,$|$)",
            r"^from [\w.]+ import [\w(*]",
            r"^import [\w.]+(?: as \w+$|, \w)|^import (?:os|sys|re|json|time|math|random)\b[\w.]*$",
            r"^class \w+(?:\(.*\))?:(?:$| #| pass)",
            r"^(?:elif .+|except(?: [\w.(].*)?|with .+ as \w+):(?:$| )|^try:$",
            r"__(?:name|init|main|import|file)__|^raise \w+(?:Error|Exception)\(",
            r"\bfor \w[\w, ]* in (?:range|enumerate|zip)\(|[( ]f[\"'][^\"'{]*\{",
            r"\b(?:os|sys|subprocess|pickle|hashlib|requests|np|pd|plt)\.[a-z_][\w.]*\(.*[^;\n]$",
            r"\w=(?:True|False|None)\b|\b(?:cursor|cur|conn)\.execute\((?:.*[^;\n])?$",
            r"^>>> \S|^In \[\d+\]: |\b(?:eval|exec|int)\(input\(|^%(?:matplotlib|pip|load_ext)",
        ),
        (
            r"^import [a-z_][\w.]*$",
            r"^(?:if|for|while) .+:$|^else:$",
            r"\bself\.\w",
            r"^print\(.*\)$",
            r"[=(,:] ?(?:None|True|False)\b|\blambda \w+:",
            r"\b(?:len|isinstance|open|str)\(|\.append\(",
            r"[(,] ?[a-z_]\w*=[^=>].*[^;\n]$|^\w+(?:, \w+)+ = ",
        ),
    ),
    "javascript": Signature(
        (
            r"^(?:export )?(?:default )?(?:async )?function\*? ?[\w$]*(?:<.*>)? ?\([^$\n]*\{",
            r"^(?:export )?const (?:[a-z_$][\w$]*(?:: [^=\n]+)? = [^\d\"]|[{\[].*[}\]] = )",
            r"^import .* from [\"']|^import [\"'].*;$|^\} from [\"']|^export (?:default|\{)",
            r"\brequire\([\"'].*\)[;.]|\bmodule\.exports\b|\bprocess\.env\.",
            r"\bconsole\.(?:log|error|warn)\(|\bJSON\.(?:parse|stringify)\(",
            r"\b(?:document|window)\.[a-z]\w+|\.addEventListener\(|\.innerHTML\b",
            r"\bclassName=[{\"]|\bon[A-Z]\w+=\{|\buse(?:State|Effect|Ref)[(<]",
            r"\b(?:(?:app|router)\.(?:get|post|use)|res\.(?:send|status|json))\(.*(?:=>|;$)"
            r"|\.then\(",
            r"^constructor\(|\bfunction ?\([^$\n]*\) ?\{",
        ),
        (
            r" [=!]== ",
            r"[\w)] => ",
            r"^(?:let|var|const) [\w$]+ = ",
            r"^\}\);?$",
            r"['\"], (?:async )?\(.*\) => ",
            r"\bthis\.\w",
            r"`[^`\n]*\$\{",
        ),
    ),
    "typescript": Signature(
        (
            r"\w\??: (?:string|number|boolean|any|unknown|void)(?:\[\])?(?:[;,)]| [={|])",
            r"^type \w+(?:<.*>)? = (?:\{|['\"].*;$)|^export (?:interface|type|enum) \w"
            r"|\): Promise<|^import type ",
        ),
        (r"^interface \w+.*\{$", r"^type \w+(?:<.*>)? = "),
    ),
    "java": Signature(
        (
            r"^import (?:static )?[a-z]+\.[\w.*]+;|^package [\w.]+;",
            r"\bSystem\.(?:out|err|in|getenv)\b|^@(?:Override|Test|Autowired|\w+Mapping)\b",
            r"\) throws [A-Z]|\bString(?:\[\])? [a-z]\w*(?:[,;)]| = )"
            r"|\bboolean [a-z]\w*(?:\(| = )",
            r"\bnew (?:ArrayList|HashMap|\w+<>)|\.charAt\(.*;$"
            r"|(?:List|Map|Set|Queue|Optional)<(?:Integer|String|Character)\b.*> \w"
            r"|^(?:for|try) ?\((?:final )?[A-Z][\w<>.]* \w+ [:=] ",
        ),
        (
            r"^public (?:final )?class \w",
            r"^(?:public|private|protected) (?:static )?[\w<>\[\]]+ [a-z]\w*\(",
            r"^[A-Z]\w*(?:<.*>)? [a-z]\w* = .*;$",
            r"\b(?:int|long|char|byte)\[\] |\.(?:get[A-Z]\w*|size|stream)\(\).*;$",
        ),
    ),
    "csharp": Signature(
        (
            r"^using (?:static |var )?[A-Z][\w.]*;|^using (?:\(|var )|^namespace [A-Z]\w*[.;]",
            r"\bConsole\.(?:Write|Read)|\{ get;|^\[(?:Http\w+|Fact|Test\w*|SerializeField)\b",
            r"^foreach ?\(\w\S* \w+ in |\basync Task\b|[( ]\$@?\"[^\"]*\{",
            r"^(?:public|private|internal) (?:\w+ ){0,2}(?:string|bool)[\[\]?]* \w"
            r"|\bnew (?:List|Dictionary)<\w.*>(?:\(| ?\{|$)",
        ),
        (
            r"^(?:public|private) (?:static |async )?[\w<>\[\]]+ [A-Z]\w*\(",
            r"^namespace [A-Z]",
            r"^var \w+ = .*[.\w ][A-Z]\w+\(",
            r"\w\.(?:Length|Count|Add|ToString|ToList)\b.*[;)]$",
        ),
    ),
    "c": Signature(
        (
            r"^# ?include ?[<\"][\w/]+\.h[>\"]",
            r"^#(?:define|ifndef|pragma) \w|^typedef struct",
            r"\b(?:malloc|calloc|sizeof|strcpy|strcat|memcpy|fgets|scanf)\(.*;$"
            r"|\b(?:char|void|FILE|struct \w+) ?\*+ ?\w+(?:[,;)(\[]| = )",
        ),
        (
            r"^(?:static )?(?:int|void|char|double|float|bool) \*?\w+\(",
            r"(?<![\w.])(?:s?n?printf|free)\(",
            r"\w->\w.*;$|\bNULL\b.*[;{]$",
        ),
    ),
    "cpp": Signature(
        (
            r"^# ?include ?<(?:\w+|bits/.*)>",
            r"(?<!use )\bstd::[a-z_]+[ <(;&]|^using namespace ",
            r"^template ?<|\b(?:cout <<|cin >>)",
            r"\b(?:vector|unordered_map|unique_ptr)<|\.push_back\(|\bnullptr\b"
            r"|^(?:const )?auto&? \w",
        ),
        (r"^(?:public|private):$", r"\w& ?\w+[,)]|\w::\w+\(.*\)(?: const)? ?\{$"),
    ),
    "go": Signature(
        (
            r"^package \w+$|^import (?:\(|\"[\w./-]+\")$",
            r"^func (?:\(\w+ \*?[\w\[\]]+\) )?\w+(?:\[.*\])?\([^:\n]*\{$",
            r"\bfmt\.[A-Z]|\berr (?:!= nil|:= )|^defer \w+[.(]",
            r"^type \w+ (?:struct|interface) ?\{|:= (?:range |make\(|\[\]\w)"
            r"|^(?:if|for) .* := .*\{$",
        ),
        (r"\w := ", r"^var \w+ [\w*\[][\w.*\[\]]*(?:$| = )", r"\b[a-z]+\.[A-Z]\w+\(.*[^;\n]$"),
    ),
    "gomod": Signature((r"^module [\w./-]+$", r"^go 1\.\d|^(?:require )?\w+\.\w+/\S+ v\d")),
    "rust": Signature(
        (
            r"^(?:pub(?:\(\w+\))? )?(?:async )?fn \w+[(<]",
            r"^(?:pub )?use \w+::|^#!?\[(?:derive|cfg|test|allow|tokio)",
            r"\blet mut |\w!\(\"|^impl[ <]|\bvec!\[",
            r"\.(?:unwrap|to_string|iter)\(\)[;.]|&(?:mut |str\b|self\b)"
            r"|^let .* = .*\w::[\w<]|\)\?;$",
        ),
        (r"^match .*\{$|^(?:Some|Ok|Err)\(", r": (?:[iuf](?:8|32|64|size)|Vec<|String,)"),
    ),
    "ruby": Signature(
        (
            r"^require(?:_relative)? ['\"]|^puts ",
            r"(?:\bdo|\{) \|\w|^attr_\w+ :|^elsif |\"[^\"]*#\{",
        ),
        (r"^end$", r"^def [\w.?!]+(?:\(.*\))?$"),
    ),
    "php": Signature(
        (r"<\?php", r"\$this->|\$_(?:GET|POST)", r"^function \w+\((?:\)|.*\$)"), (r"^\$\w+ = .*;$",)
    ),
    "swift": Signature(
        (r"^import (?:SwiftUI|UIKit|Foundation)$", r"^(?:guard|if) let |^@\w+ (?:private )?var ")
    ),
    "kotlin": Signature((r"^(?:override |private )?fun \w+\(",), (r"^val \w+",)),
    "dart": Signature((r"^import '(?:package|dart):", r"^@override$", r"^final \w+(?:<.*>)? \w+")),
    "zig": Signature((r"@import\(\"", r"^(?:pub )?fn \w+\(.*\) [!\[\w].*\{$|= struct \{$")),
    "solidity": Signature(
        (r"^pragma solidity|^contract \w", r"\bmsg\.sender\b|\) (?:external|public)\b|\buint256\b")
    ),
    "gdscript": Signature((r"^func \w+\(.*:$", r"^extends [A-Z]\w+$")),
    "julia": Signature((r"^using [A-Z][\w, ]*$", r"^function [\w!]+\(.*\)$(?!\n\{)"), (r"^end$",)),
    "lua": Signature((r"^local (?:function )?\w+",), (r"^end$", r" then$")),
    "r": Signature((r"^library\(\w+\)", r"^[\w.]+ <- ")),
    "sql": Signature(
        (r"^(?:SELECT|INSERT INTO|DELETE FROM|(?:CREATE|ALTER|DROP) (?:TABLE|INDEX|VIEW))\b",),
        (r"^(?:FROM|WHERE|GROUP BY|ORDER BY) \w", r"^UPDATE \w+"),
    ),
    "html": Signature(
        (r"^<!(?i:doctype html)|^<(?:html|head|body)\b", r"^<(?:script|style|meta|link)\b"),
        (r"^<(?:div|p|form|table|ul|input|button|h\d)\b", r"^<\w+ .*\bclass=\""),
    ),
    "xml": Signature((r"^<\?xml |\bxmlns[:=]",)),
    "css": Signature(
        (r"^(?:color|margin|padding|display|font-\w+|background[\w-]*|width): [^'\"\n]+;$",),
        (r"^[.#][\w-]+[^(\n]*\{$",),
    ),
    "dockerfile": Signature((r"^FROM [\w./-]+:[\w.-]+", r"^(?:RUN|COPY|WORKDIR|CMD|ENTRYPOINT) ")),
    "shell": Signature(
        (
            r"^(?:\$ )?(?:sudo|pip3?|npm|npx|yarn|pnpm|git|docker|cd|curl|wget|apt(?:-get)?|brew"
            r"|mkdir|chmod|python3?|node|pytest|cargo|conda|kubectl|ls|rm|cp|mv|echo|source|uv"
            r"|poetry|gcc|g\+\+|ssh|grep|cat|go(?= (?:get|run|mod|build|test|install) )|dotnet|mvn"
            r"|gradle|javac|rustup|cmake|systemctl|chown|unzip) [\w./~\"'$-]",
            r"^\$ \w|^export [A-Z_]+=|^\./\w",
            r"^[a-z][\w.-]* (?:[\w./-]+ )?--?[a-z][\w-]*(?: |$)",
            r"^(?:fi|esac|done)$|; (?:then|do)$",
            r"^\w+=\"?\$[({\w]|\| ?(?:sudo )?(?:ba)?sh$|^eval \"?\$",
        ),
    ),
    "output": Signature(
        (
            r"^Traceback \(most recent call last\)|^File \".*\", line \d+",
            r"^[\w.]*(?:Error|Exception|Warning)(?:\[\w+\])?: \S+ \S|^at .*:\d+:\d+\)?$",
            r"^\[?\d{4}-\d\d-\d\d[ T]\d\d:\d\d|^\[?(?:INFO|WARN|WARNING|ERROR|DEBUG)[\]: ] ?[^= ]",
            r"^(?:PASS|FAIL|PASSED|FAILED)\b [^=]|^npm (?:ERR|WARN)|\b\d+ (?:passed|failed)\b",
            r"^[│ ]*[├└]──|^\S+:\d+:(?:\d+:)? |^\S+(?: -|:) error TS\d+: ",
            r"^\w+ = <\w.*>$| at 0x[0-9a-f]+>|^E {3,}\S|^[_=]{5,} \w.* [_=]{5,}$|^(?:_ ){9}",
            r"^\d*[│█]|^error(?:\[E\d+\]| CS\d+): |^--> \S+:\d|^panic: |^at [\w.$]+\(\w+\.java:\d",
        ),
    ),
}
