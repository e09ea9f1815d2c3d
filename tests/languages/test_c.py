"""C and C++: what is read as a function, what parses, and what it costs."""

import subprocess
import sys

import pytest

from samples import report


def source(code, name="a.cpp"):
    (found,) = report(code, name)["sources"]
    return found


def counts(code, name="a.cpp"):
    found = source(code, name)
    assert found["syntax_valid"] is True
    named = (each for each in found["functions"] if each["name"] != "<module>")
    return {each["qualified_name"]: each["cyclomatic"] for each in named}


SIGN = "int sign(int n) { if (n < 0) return -1; return 1; }\n"


@pytest.mark.parametrize(
    "text",
    [
        'R"(a 5" nail { )"',
        'u8R"x(a )" {\n#if 0\n)x"',
        '"/* { "',
        "'{' + 1'000'000 + '\"' ? \"\" : \"\"",
    ],
)
def test_a_quote_or_a_brace_in_a_string_is_text(text):
    found = counts(f"auto banner() {{ return {text}; }}\n{SIGN}")
    assert (list(found), found["sign"]) == (["banner", "sign"], 2)


def test_methods_stand_in_their_class_wherever_they_are_defined():
    code = """\
namespace shop::carts {
template <class T> class SHOP_API Cart final : public Base<T> {
  public:
    explicit Cart(int limit) : limit_(limit) {}
    ~Cart();
    bool operator==(const Cart&) const = default;
    operator bool() const { return limit_ && true; }
    virtual int total() const = 0;
    void add(T item);
  private:
    int limit_;
};
template <class T> void Cart<T>::add(T item) {
    auto fits = [&](int size) { return size < limit_ ? 1 : 0; };
    if (fits(item)) limit_--;
}
int tax(int);
}
int shop::carts::tax(int amount) { return amount; }
void Elsewhere::run() { for (auto& [key, value] : table) use(key, value); }
"""
    assert counts(code) == {
        "Cart.Cart": 1,
        "Cart.operator bool": 2,
        "Cart.add": 2,
        "Cart.add.fits": 2,
        "tax": 1,
        "Elsewhere.run": 2,
    }


def test_both_arms_of_a_conditional_are_read():
    code = """\
#ifndef GUARD
#define GUARD
#ifdef __cplusplus
extern "C" {
#endif
#ifdef _WIN32
int windows(int n) { return n ? 1 : 0; }
#else
int posix(int n) {
#if FAST
    return n;
#elif SMALL
    n--;
#endif
    return n + 1;
}
#endif
#if 0
it's prose { here
#endif
#ifdef __cplusplus
}
#endif
#endif
"""
    assert counts(code, "a.h") == {"windows": 2, "posix": 3}


def test_arms_that_split_a_statement_count_as_one_more_branch():
    arms = "#if A\n  if (n && n > 1) {\n#else\n  if (n) {\n#endif\n"
    code = f"int f(int n) {{\n{arms} n++; }}\n return n; }}\n"
    assert counts(code + SIGN, "a.c") == {"f": 4, "sign": 2}


def test_a_macro_that_decides_is_a_function_and_others_are_put_in_place():
    code = """\
#define LARGER(a, b) \\
    ((a) > (b) ? (a) : (b))
#define REPEAT(i, n) for (int i = 0; i < (n); i++)
#define ll long long
#define ONCE(step) do { step; } while (0)
ll best(ll* items, int n) {
    ll found = 0;
    REPEAT(i, n) REPEAT(j, n) found = LARGER(found, items[i] * items[j]);
    return found;
}
"""
    assert counts(code) == {"LARGER": 2, "ONCE": 1, "best": 3}
    assert source(code)["time_complexity"] == "O(n^2)"


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("a.c", "API int WINAPI f(char FAR *text UNUSED) NOTHROW;"),
        ("a.c", "PUBLIC(char *) f(void);"),
        ("a.c", "BEGIN_DECLS\nextern int f(void);"),
        ("a.c", '#include "z.h"\nlocal const int table[] = {1};'),
        ("a.c", "void f(va_list all) { use(va_arg(all, const char *)); }"),
        ("a.c", "void f(void) { list_for_each(at, head) { use(at); } }"),
        ("a.c", "void f(int n) { switch (n) { case 1 ... 5: use(n); } }"),
        ("a.c", "int old(a, b) int a; char *b; { return a + *b; }"),
        ("a.cpp", 'void f(long n) { printf("%" PRId64 "\\n", n); }'),
        ("a.cpp", "class A : QObject {\n Q_OBJECT\n public slots:\n int n GUARDED_BY(lock); };"),
        ("a.cpp", 'TEST_CASE("adds", "[sums]") { SECTION("one") { REQUIRE(1); } }'),
        ("a.cpp", "void f(int n, A a = {}) { auto p = new A*[n]; (a.*p)(); }"),
        ("a.h", "namespace a { class B { public: int c; }; }"),
    ],
)
def test_valid_code_that_the_grammars_stumble_on(name, line):
    assert counts(f"{line}\n{SIGN}", name)["sign"] == 2


@pytest.mark.parametrize(
    "code",
    [
        "BEGIN_NAMESPACE\nint f(int n) { return n; }\n}\n",
        '#include "mine.h"\nvoid f(int n) {\n  trace(n)\n  use(n);\n}\n',
        "void f(int n) {\n  int m n;\n}\n",
    ],
)
def test_an_error_that_a_macro_could_explain_is_not_certain(code):
    found = source(code + SIGN)
    assert found["syntax_valid"] is None
    assert "sign" in [each["name"] for each in found["functions"]]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("if (n > 0 { n++; }", "unmatched `(`"),
        ("n = n + 1", "expected `;`"),
        ('puts("hello);', "a string is not closed"),
    ],
)
def test_a_certain_syntax_error(body, message):
    (found,) = report(f"int f(int n) {{\n  {body}\n  return n;\n}}\n", "a.c")["findings"]
    assert (found["rule"], found["line"], found["message"]) == ("syntax-error", 2, message)


def test_an_old_style_definition_that_gives_a_pointer():
    assert counts(f"char *old(a)\n  int a;\n{{ return 0; }}\n{SIGN}", "a.c") == {
        "old": 1,
        "sign": 2,
    }


def test_code_after_a_label_runs():
    code = "int f(int n) {\n  if (n) goto out;\n  return 0;\nout:\n  n++;\n  return n;\n}\n"
    assert [e for e in report(code, "a.c")["findings"] if e["dimension"] == "correctness"] == []


@pytest.mark.parametrize("prefix", ["std::", ""])
@pytest.mark.parametrize(
    ("body", "time", "space"),
    [
        ("@sort(v.begin(), v.end());", "O(n log n)", None),
        ("@reverse(v.begin() + 1, v.end());", "O(n)", "O(1)"),
        ("@lower_bound(@begin(v), @end(v), n);", "O(log n)", "O(1)"),
        ("@vector<int> copy(v.begin() + 1, v.end());", "O(n)", "O(n)"),
        ("@vector<@vector<int>> table(n, @vector<int>(n));", "O(n^2)", "O(n^2)"),
        ("@array<int, 26> counts{}; for (int x : v) counts[x]++;", "O(n)", "O(1)"),
        ("@unordered_map<int, int> seen; for (int x : v) seen[x]++;", "O(n)", "O(n)"),
        ("@map<int, int> seen; for (int x : v) seen[x]++;", "O(n log n)", "O(n)"),
        ("@priority_queue<int> heap; for (int x : v) heap.push(x);", "O(n log n)", "O(n)"),
        ("for (auto it = v.begin(); it != v.end(); ++it) n += *it;", "O(n)", "O(1)"),
        ("for (int x : v) n += @count(v.begin(), v.end(), x);", "O(n^2)", "O(1)"),
        ("static int fixed[99999]; @sort(fixed, fixed + n);", "O(n log n)", None),
        ("for (Row& row : rows) @memcpy(&row, first, sizeof(Row));", "O(n)", "O(1)"),
        ("@list<int> all(n); for (auto each : places) all.erase(each);", "O(n)", "O(n)"),
        ("do n++; while (@next_permutation(v.begin(), v.end()));", "O(n!)", "O(1)"),
        (
            "auto go = [](auto&& self, int k) -> int"
            " { return k < 2 ? k : self(self, k - 1) + self(self, k - 2); }; go(go, n);",
            "O(2^n)",
            "O(n)",
        ),
    ],
)
def test_the_standard_library_costs_the_same_however_it_is_named(prefix, body, time, space):
    found = source(f"void f(@vector<int>& v, int n) {{ {body} }}\n".replace("@", prefix))
    assert found["time_complexity"] == time
    assert space in (None, found["space_complexity"])


def test_macros_that_multiply_are_cut_short():
    lines = [f"#define M{n}(x) M{n + 1}(M{n + 1}(x x) M{n + 1}(x x))" for n in range(30)]
    assert report("\n".join([*lines, "int n = M0(1);", SIGN]), "a.c")["sources"][0]["functions"]


def test_a_plain_header_loads_only_the_grammar_of_c():
    program = (
        "import sys; from aigi_analyzers.languages import parses;"
        "assert parses('int f(void);', 'c'); sys.exit('tree_sitter_cpp' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.parametrize("name", ["a.c", "a.cpp"])
def test_a_body_under_a_macro_of_one_argument_is_a_function(name):
    assert counts('TEST_SETUP(Group) { if (rand()) puts("a"); }\n', name) == {"TEST_SETUP": 2}


def test_a_function_is_listed_where_the_other_arm_makes_its_name_a_macro():
    code = """\
#include "marks.h"
#ifdef FAST
#define check(n)
#define twice(n) ((n) * 2)
#define now() 0
#else
static int
twice(int n) { return n + n; }
local void check(int n) { assert(n); }
static int now() { return rand(); }
#endif
"""
    assert counts(code, "a.c") == {"twice": 1, "check": 2, "now": 1}


@pytest.mark.parametrize("faulty", range(5))
@pytest.mark.parametrize("padding", ["", " + n * 1000 + n * 2000 + n * 3000 + n * 4000 + n * 5000"])
def test_every_arm_is_read_where_split_statements_nest(faulty, padding):
    tests = [f"n{padding}"] * 5
    tests[faulty] = 'system(getenv("QUERY_STRING"))'
    a, b, c, d, e = (f"  if ({each}) {{\n" for each in tests)
    first = f"#if B\n{a}#else\n{b}#endif\n"
    second = f"#if C\n{c}#else\n#if D\n{d}#else\n{e}#endif\n#endif\n"
    code = f"int f(int n) {{\n#if A\n{first}#else\n{second}#endif\n n++; }}\n return n; }}\n"
    line = code[: code.index("system")].count("\n") + 1
    found = report(code, "a.c")["findings"]
    assert [each["line"] for each in found if each["rule"] == "command-injection"] == [line]


@pytest.mark.parametrize("statement", ["if (gets(b) && n\n%s) n++;", "g(gets(b), n\n%s);"])
def test_what_stands_beside_the_arms_is_charged_once(statement):
    arms = "#if A\n && n > 1000000000\n#else\n && gets(c)\n#endif\n"
    code = f"void f(int n) {{\n char b[4], c[4];\n {statement % arms}\n}}\n"
    found = report(code, "a.c")["findings"]
    assert sorted(each["line"] for each in found if each["rule"] == "unbounded-copy") == [3, 7]


def test_an_if_with_more_arms_than_are_read_is_unverified():
    arms = "".join(f"#elif V == {n}\n  if (n > {n}) {{\n" for n in range(1, 10))
    code = f"int f(int n) {{\n#if V == 0\n  if (n) {{\n{arms}#endif\n n++; }}\n return n; }}\n"
    assert source(code, "a.c")["syntax_valid"] is None


def test_a_test_is_followed_through_both_kinds_of_step_on_one_line():
    code = """\
int mirrored(const char *s, int j) {
    int i = 0;
    while (i + 1 < j) if (s[i++] != s[--j]) return 0;
    return 1;
}
int main(void) { assert(mirrored("abba", 4)); }
"""
    assert 4 in source(code, "a.c")["reached_lines"]
