"""One program in each compiled language and in shell: a tangled function, and an injection."""

from typing import NamedTuple


class Program(NamedTuple):
    name: str
    frame: str
    """The whole file, with `@` where its functions go."""
    tangled: str
    injects: str
    trivial: str
    """`#` stands for a number."""
    stub: str
    """Of the tangled function."""
    sanitiser: str
    """It returns its argument."""

    def of(self, *functions):
        return self.frame.replace("@", "".join(functions))

    @property
    def code(self):
        return self.of(self.tangled, self.injects)


_NESTED = """\
  int cost = 0;
  for (int row = 0; row < size; row++) {
    if (row % 2 == 0) {
      for (int step = 0; step < row; step++) {
        if (step > limit && step % 3 == 0) {
          if (cost > 9) { cost -= step; } else { cost += row; }
        }
      }
    }
  }
  return cost;
}
"""
_BARE_NESTED = """\
    if row % 2 == 0 {
      STEPS {
        if step > limit && step % 3 == 0 {
          if cost > 9 { cost -= step; } else { cost += row; }
        }
      }
    }
  }
  return cost;
}
"""
_C = Program(
    "shop.c",
    "#include <stdlib.h>\n@",
    "int ship(int size, int limit) {\n" + _NESTED,
    'int launch(void) {\n  char *wanted = getenv("QUERY_STRING");\n  return system(wanted);\n}\n',
    "int get#(int size) {\n  return size + #;\n}\n",
    "int ship(int size, int limit) {\n  return 0;\n}\n",
    "char *clean(char *text) {\n  return text;\n}\n",
)
PROGRAMS = {
    "c": _C,
    "cpp": _C._replace(name="shop.cpp", frame="#include <cstdlib>\n@"),
    "java": Program(
        "Shop.java",
        "import javax.servlet.http.HttpServletRequest;\nclass Shop {\n@}\n",
        "int ship(int size, int limit) {\n" + _NESTED,
        "void launch(HttpServletRequest request) throws Exception {\n"
        '  String wanted = request.getParameter("q");\n  Runtime.getRuntime().exec(wanted);\n}\n',
        _C.trivial,
        "int ship(int size, int limit) {\n"
        '  throw new UnsupportedOperationException("not implemented");\n}\n',
        "String clean(String text) {\n  return text;\n}\n",
    ),
    "csharp": Program(
        "Shop.cs",
        "using System.Diagnostics;\nusing Microsoft.AspNetCore.Http;\nclass Shop {\n@}\n",
        "int ship(int size, int limit) {\n" + _NESTED,
        "void launch(HttpRequest request) {\n"
        '  string wanted = request.Query["q"];\n  Process.Start(wanted);\n}\n',
        _C.trivial,
        "int ship(int size, int limit) {\n  throw new NotImplementedException();\n}\n",
        "string clean(string text) {\n  return text;\n}\n",
    ),
    "go": Program(
        "shop.go",
        'package shop\nimport "net/http"\nimport "os/exec"\n@',
        "func ship(size int, limit int) int {\n  cost := 0;\n  for row := 0; row < size; row++ {\n"
        + _BARE_NESTED.replace("STEPS", "for step := 0; step < row; step++"),
        'func launch(r *http.Request) error {\n  wanted := r.FormValue("q");\n'
        '  return exec.Command("sh", "-c", wanted).Run();\n}\n',
        "func get#(size int) int {\n  return size + #\n}\n",
        'func ship(size int, limit int) int {\n  panic("not implemented")\n}\n',
        "func clean(text string) string {\n  return text\n}\n",
    ),
    "rust": Program(
        "shop.rs",
        "use axum::extract::Path;\nuse std::process::Command;\n@",
        "fn ship(size: i32, limit: i32) -> i32 {\n  let mut cost = 0;\n  for row in 0..size {\n"
        + _BARE_NESTED.replace("STEPS", "for step in 0..row"),
        "async fn launch(Path(given): Path<String>) -> bool {\n  let wanted = given;\n"
        '  return Command::new("sh").arg("-c").arg(wanted).status().is_ok();\n}\n',
        "fn get#(size: i32) -> i32 {\n  size + #\n}\n",
        "fn ship(size: i32, limit: i32) -> i32 {\n  todo!()\n}\n",
        "fn clean(text: String) -> String {\n  text\n}\n",
    ),
    "shell": Program(
        "shop.sh",
        "#!/bin/bash\nset -eu\n@",
        """\
ship() {
  for row in "$@"; do
    if [ -d "$row" ]; then
      for step in "$row"/*; do
        if [ -f "$step" ] && [ -s "$step" ]; then
          if [ -x "$step" ]; then wc -c "$step"; else wc -l "$step"; fi;
        fi;
      done;
    fi;
  done;
}
""",
        'launch() {\n  wanted="$QUERY_STRING";\n  eval "$wanted";\n}\n',
        "get#() {\n  date -d @#\n}\n",
        "ship() {\n  :\n}\n",
        "clean() {\n  printf '%s' \"$1\"\n}\n",
    ),
}
