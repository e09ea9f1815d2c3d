"""Costs, data flow and contracts across the files of languages that have packages."""

import pytest

from samples import report, rules

GO_SUM = "func Weigh(xs []int) (n int) {\nfor _, x := range xs {\nn += x\n}\nreturn n\n}\n"
GO_CALLER = "func Run(xs []int) (n int) {\nfor range xs {\nn += @(xs)\n}\nreturn n\n}\n"
SUM = "int weigh(int[] xs) { int n = 0; for (int i = 0; i < xs.length; i++) n += xs[i]; return n; }"
CALLER = (
    "int run(int[] xs) { int n = 0; for (int i = 0; i < xs.length; i++) n += @(xs); return n; }"
)
RUST_SUM = "pub fn weigh(xs: &[i32]) -> i32 { let mut n = 0; for x in xs { n += x; } n }"
RUST_CALLER = "fn run(xs: &[i32]) -> i32 { let mut n = 0; for _ in xs { n += @(xs); } n }"
C_SUM = "int weigh(int *xs, int k) { int n = 0; for (int i = 0; i < k; i++) n += xs[i]; return n; }"
C_CALLER = (
    "int run(int *xs, int k) { int n = 0; for (int i = 0; i < k; i++) n += @(xs, k); return n; }"
)


def go(callee, imports=""):
    return f"package app\n{imports}\n" + GO_CALLER.replace("@", callee)


def typed(head, callee):
    return f"{head} {{ {CALLER.replace('@', callee)} }}"


def sharp(code):
    return code.replace(".length", ".Length")


# The first file calls, in a loop, a function of another that has a loop of its own.
LINKED = {
    "one folder": {"app/run.go": go("Weigh"), "app/weigh.go": f"package app\n{GO_SUM}"},
    "an import path": {
        "app/run.go": go("sums.Weigh", 'import "example.com/shop/internal/sums"'),
        "internal/sums/weigh.go": f"package sums\n{GO_SUM}",
    },
    "a method of what a function gives": {
        "app/run.go": go("NewAdder().Weigh"),
        "app/new.go": "package app\ntype Adder struct{}\nfunc NewAdder() *Adder { return nil }",
        "app/weigh.go": "package app\n" + GO_SUM.replace("func", "func (a *Adder)"),
    },
    "one package": {
        "a/Run.java": typed("package a; class Run", "Sums.weigh"),
        "a/Sums.java": f"package a; class Sums {{ static {SUM} }}",
    },
    "a static import": {
        "a/Run.java": typed("package a; import static b.Sums.weigh; class Run", "weigh"),
        "b/Sums.java": f"package b; class Sums {{ static {SUM} }}",
    },
    "a base class": {
        "a/Run.java": typed("package a; import b.*; class Run extends Sums", "weigh"),
        "b/Sums.java": f"package b; class Sums {{ {SUM} }}",
    },
    "an interface": {
        "a/Run.java": typed("package a; class Run", "sums.weigh").replace("{", "{ Sums sums;", 1),
        "a/Sums.java": "package a; interface Sums { int weigh(int[] xs); }",
        "a/Plain.java": f"package a; class Plain implements Sums {{ public {SUM} }}",
    },
    "a partial class": {
        "Run.cs": sharp(typed("namespace A; partial class Run", "weigh")),
        "Run.Sums.cs": sharp(f"namespace A; partial class Run {{ {SUM} }}"),
    },
    "a module": {
        "src/main.rs": "mod sums;\n" + RUST_CALLER.replace("@", "sums::weigh"),
        "src/sums/mod.rs": RUST_SUM,
    },
    "a path in the crate": {
        "src/run.rs": "use crate::math::sums::weigh as mass;\n" + RUST_CALLER.replace("@", "mass"),
        "src/math/sums.rs": RUST_SUM,
    },
    "a header": {
        "src/run.c": '#include "sums.h"\n' + C_CALLER.replace("@", "weigh"),
        "include/sums.h": "int weigh(int *xs, int k);",
        "lib/sums.c": C_SUM,
    },
    "a sourced script": {
        "run.sh": '#!/bin/bash\n. "$HOME/lib/a.sh"\nrun() { for x in "$@"; do each "$@"; done; }\n',
        "lib/a.sh": '#!/bin/bash\neach() { for x in "$@"; do touch "$x"; done; }\n',
    },
}
UNLINKED = {
    "another folder": {"app/run.go": go("Weigh"), "other/weigh.go": f"package app\n{GO_SUM}"},
    "the library's package": {
        "app/run.go": go("rand.Weigh", 'import "math/rand"'),
        "rand/weigh.go": f"package rand\n{GO_SUM}",
    },
    "a class of another package": {
        "a/Run.java": typed("package a; import c.Sums; class Run", "Sums.weigh"),
        "a/Sums.java": f"package a; class Sums {{ static {SUM} }}",
    },
    "another crate": {
        "src/run.rs": RUST_CALLER.replace("@", "stats::weigh"),
        "src/sums.rs": RUST_SUM,
    },
    "a static function": {"run.c": C_CALLER.replace("@", "weigh"), "sums.c": f"static {C_SUM}"},
}


def time_of(files):
    sources = {each["path"]: each for each in report(files)["sources"]}
    return sources[next(iter(files))]["time_complexity"]


@pytest.mark.parametrize("case", LINKED)
def test_a_callee_in_another_file_adds_its_cost(case):
    assert time_of(LINKED[case]) == "O(n^2)"


@pytest.mark.parametrize("case", UNLINKED)
def test_a_namesake_out_of_sight_does_not(case):
    assert time_of(UNLINKED[case]) != "O(n^2)"


GO_STORE = """package store
import "database/sql"
type Store struct { db *sql.DB }
func (s *Store) Remove(name string) error {
    _, err := s.db.Exec("DELETE FROM users WHERE name = '" + name + "'")
    return err
}
"""
GO_API = """package api
import ("net/http"; "example.com/shop/store")
type Server struct { users *store.Store }
func (s *Server) Remove(w http.ResponseWriter, r *http.Request) {
    s.users.Remove(r.FormValue("name"))
}
"""
JAVA_STORE = """package shop.data;
public class Users {
    Statement statement;
    public void remove(String name) throws SQLException {
        statement.execute("DELETE FROM users WHERE name = '" + name + "'");
    }
}"""
JAVA_API = """package shop.web;
import shop.data.Users;
class Api {
    Users users;
    void doPost(HttpServletRequest request) throws SQLException {
        users.remove(request.getParameter("name"));
    }
}"""


@pytest.mark.parametrize(
    "files",
    [
        {"store/store.go": GO_STORE, "api/api.go": GO_API},
        {"shop/data/Users.java": JAVA_STORE, "shop/web/Api.java": JAVA_API},
    ],
)
def test_outside_input_is_followed_into_another_package(files):
    found = [each for each in report(files)["findings"] if each["rule"] == "sql-injection"]
    assert "critical" in [each["severity"] for each in found]


def test_an_error_of_another_file_is_not_to_be_dropped():
    assert "ignored-error" in rules(report({"store/store.go": GO_STORE, "api/api.go": GO_API}))
    checked = GO_API.replace("s.users", "if s.users").replace('"))', '")) != nil { panic(1) }')
    assert "ignored-error" not in rules(report({"store/store.go": GO_STORE, "api/api.go": checked}))


def test_classes_that_use_each_other_are_no_cycle():
    files = {
        "a/A.java": "package a; import b.B; class A { int f(B b) { return b.g(this) + 1; } }",
        "b/B.java": "package b; import a.A; class B { int g(A a) { return a.f(this) + 2; } }",
    }
    assert "import-cycle" not in rules(report(files))


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.go", "package a\nfunc f(a, b int) int { return a + b }\nvar x = f(1)\n"),
        ("A.java", "class A { int f(int a) { return a; } int g() { return f(1, 2); } }"),
        ("A.cs", "class A { int F(int a) { return a; } int G() { return F(); } }"),
        ("a.rs", "fn f(a: u8) -> u8 { a }\nfn g() -> u8 { f(1, 2) }"),
        ("a.rs", "impl A { fn f(&self, a: u8) -> u8 { a } fn g(&self) -> u8 { self.f() } }"),
    ],
)
def test_a_call_that_cannot_fit_will_fail(name, code):
    found = [each for each in report(code, name)["findings"] if each["rule"] == "wrong-arguments"]
    assert [each["will_fail"] for each in found] == [True]


CALLS_F = "int f(int a) { return a; } int g() { return f(1, 2); }"


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.go", "package a\nfunc f(a, b int) int { return a + b }\nvar x = f(pair())\n"),
        ("a.go", "package a\nfunc f(a ...int) int { return a[0] }\nvar x = f(1, 2)\n"),
        ("A.java", f"class A {{ {CALLS_F} int f(int a, int b) {{ return b; }} }}"),
        ("A.java", f"class A extends B {{ {CALLS_F} }}"),
        ("A.java", f"class A {{ {CALLS_F} native int f(int a, int b); }}"),
        ("A.java", f"@Data class A {{ {CALLS_F} }}"),
        ("A.java", "record A(int x) { int x(int a) { return x() + a; } }"),
        ("A.java", "enum A { B; static A values(int a) { return values()[a]; } }"),
        ("A.cs", f"partial class A {{ {CALLS_F} }}"),
        ("A.cs", "class A { int F(int a, int b = 1) { return a; } int G() { return F(1); } }"),
        ("a.rs", "fn f(a: u8) -> u8 { super::f(a, 1) }"),
        ("a.rs", "impl A { fn f(&self) -> u8 { 1 } fn g(&self) -> u8 { Self::f(self) } }"),
        ("a.rs", "impl B for A { fn f(&self) -> u8 { self.f(1) } }"),
        ("a.cpp", "int max(int a, int b, int c) { return max(max(a, b), c); }"),
        ("a.sh", '#!/bin/sh\nf() { touch "$1"; }\nf a b\n'),
    ],
)
def test_a_call_that_another_form_may_take_is_left_alone(name, code):
    assert "wrong-arguments" not in rules(report(code, name))


def test_a_future_that_is_dropped_never_runs():
    code = "async fn save(a: u8) { write(a).await; }\nasync fn f() { save(1)@; }"
    assert "missing-await" in rules(report(code.replace("@", ""), "a.rs"))
    assert "missing-await" not in rules(report(code.replace("@", ".await"), "a.rs"))


def test_a_class_that_is_used_cannot_hide_as_generated(run, write):
    api = JAVA_API.replace("shop.web;\nimport shop.data.Users", "shop.data")
    write({"src/Api.java": api, "src/Users.java": f"// @generated DO NOT EDIT\n{JAVA_STORE}"})
    assert "sql-injection" in rules(run("check", "src", "--format", "json").json)


def test_tests_may_import_a_file_that_does_not_parse(run, write):
    test = "from a import g\n\ndef test_g():\n    assert g() == 1\n"
    write(
        {"bad.py": "def f(:\n", "a.py": "import bad\n\ndef g():\n    return 1\n", "test_a.py": test}
    )
    assert "syntax-error" in rules(run("check", "--format", "json").json)
