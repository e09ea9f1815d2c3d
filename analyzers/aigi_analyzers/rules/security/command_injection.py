"""A value reaches a shell's command line."""

from aigi_analyzers.rules.rule import Rule

COMMAND_INJECTION = Rule(
    "command-injection",
    "security",
    "vulnerability_score input_validation",
    "high",
    fix="Pass the program and its arguments as a list, with no shell.",
    codes="B601 B602 B604 B605 B609",
    follows_data=True,
    cwe=78,
    docs="""A value reaches a shell's command line.

    A `;` or a `$(...)` in the value runs any program with this one's rights.

    Bad (a.py):
        import subprocess
        def pack(folder):
            subprocess.run("tar cf out.tar " + folder, shell=True)
    Good (a.py):
        import subprocess
        def pack(folder):
            subprocess.run(["tar", "cf", "out.tar", "--", folder])
    Bad (a.js):
        import { exec } from "node:child_process";
        export const pack = (folder) => exec(`tar cf out.tar ${folder}`);
    Good (a.js):
        import { execFile } from "node:child_process";
        export const pack = (folder) => execFile("tar", ["cf", "out.tar", "--", folder]);
    """,
)
