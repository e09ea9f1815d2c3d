"""Rust: what the front end reads, and the classes that it gives."""

import pytest

from samples import report


def faults_in(code):
    document = report(code, "lib.rs")
    assert document["status"] != "incomplete"
    return sorted(
        f"{each['rule']}:{each['severity']}"
        for each in document["findings"]
        if each["dimension"] in ("security", "correctness", "performance")
    )


def functions_of(code):
    (source,) = report(code, "lib.rs")["sources"]
    assert source["syntax_valid"] is True
    return {each["name"].rpartition(".")[2]: each for each in source["functions"]}


@pytest.mark.parametrize(
    ("body", "cyclomatic", "cognitive"),
    [
        ("if let Some(b) = a { b } else { 0 }", 2, 2),
        ("let b = if a.is_some() { 1 } else { 2 }; b", 2, 1),
        ("let Some(b) = a else { return 0 }; b", 2, 1),
        ("let b = match a { Some(0) => 1, Some(b) if b > 9 => 2, _ => 3 }; b", 3, 1),
        ("match a { Some(b) => b, None => 0 }", 2, 1),
        ("let b = a?; let c = b.as_ref()?; c.get()??", 5, 0),
        ("let b = if a.is_some() { a } else { None }?; b", 3, 1),
        ("assert_eq!(a?, 1); 0", 2, 0),
        ("a.first()?.second().await?", 3, 0),
        ("'all: loop { while let Some(b) = a.next() { break 'all; } } 0", 3, 4),
        ('println!("{}", if a.is_some() && a.is_ok() { 1 } else { 2 }); 0', 3, 2),
        ("assert!(a.is_some() || a.is_ok()); 0", 2, 1),
    ],
)
def test_control_flow_is_counted(body, cyclomatic, cognitive):
    found = functions_of(f"fn f(a: A) -> u8 {{ {body} }}")["f"]
    assert (found["cyclomatic"], found["cognitive"]) == (cyclomatic, cognitive)


@pytest.mark.parametrize(
    ("code", "time"),
    [
        ("fn f(v: &[u8]) -> usize { v.iter().filter(|a| v.iter().any(|b| b > a)).count() }", "n^2"),
        ("fn f(v: &Vec<u8>) { for _ in v { keep(v.clone()); } }", "n^2"),
        ("fn f(v: &[Node]) { for node in v { keep(node.left.clone()); } }", "n"),
        ("fn f(v: &[Node]) { for node in v { keep(node.left.as_ref().map(|l| l.size)); } }", "n"),
        ("fn f(v: &[u8]) { for i in 0..v.len() { keep(&v[i..]); } }", "n"),
        ("fn f(v: &[u8]) { for i in 0..v.len() { for _ in v.iter().skip(i).take(3) {} } }", "n"),
        ("fn f(v: &[u8], cache: &mut C) { for a in v { cache.by_key.insert(a, 1); } }", "n"),
        ("fn f(v: &[u8], out: &mut Vec<u8>) { for a in v { out.insert(0, *a); } }", "n^2"),
        ("fn f(mut list: L) { while let Some(mut node) = list { list = node.next.take(); } }", "n"),
        (
            """fn f(v: &mut [u8], i: usize) {
                for j in i..v.len() { v.swap(i, j); f(v, i + 1); v.swap(i, j); }
            }""",
            "n!",
        ),
        (
            """fn f(links: &HashMap<u8, Vec<u8>>) {
                let (mut seen, mut waiting) = (HashSet::new(), vec![0]);
                while let Some(node) = waiting.pop() {
                    for &next in &links[&node] { if seen.insert(next) { waiting.push(next); } }
                }
            }""",
            "n",
        ),
        ("fn f(s: &str) { for i in 0..s.len() { keep(s.chars().nth(i)); } }", "n^2"),
        ("fn f(s: &str) { for i in 0..s.len() { keep(s[i..].to_string()); } }", "n^2"),
        ("fn f(mut n: usize) { while n > 0 { n = n.saturating_sub(1); } }", "n"),
        ("impl A { const D: [u8; 2] = [1, 2]; fn f() { for d in Self::D { keep(d); } } }", "1"),
        ("fn f(n: usize) -> Vec<Vec<u8>> { vec![vec![0; n]; n] }", "n^2"),
        ("fn f(n: usize) { for i in 1..n { for j in (i..n).step_by(i) { keep(j); } } }", "n log n"),
        (
            "fn f(v: &[u8]) { let mut s = BTreeSet::new(); for a in v { s.insert(a); } }",
            "n log n",
        ),
        (
            """fn f(v: &[u8]) {
                let s = v.iter().collect::<HashSet<_>>();
                for a in v { keep(s.contains(a)); }
            }""",
            "n",
        ),
        (
            """impl Solution { fn f(root: Option<Rc<RefCell<Node>>>) -> u32 {
                let Some(node) = root else { return 0 };
                let node = node.borrow();
                1 + Self::f(node.left.clone()).max(Solution::f(node.right.clone()))
            } }""",
            "n",
        ),
        (
            """fn f(n: u32, memo: &mut HashMap<u32, u64>) -> u64 {
                if n < 2 { return 1; }
                if let Some(&known) = memo.get(&n) { return known; }
                let found = f(n - 1, memo) + f(n - 2, memo);
                memo.insert(n, found);
                found
            }""",
            "n",
        ),
    ],
)
def test_time_follows_what_the_standard_library_does(code, time):
    assert functions_of(code)["f"]["time_complexity"] == f"O({time})"


def test_a_finding_in_a_macro_stands_on_its_own_line():
    code = 'fn f(v: &[u8]) {\n    println!(\n        "{:?}",\n        vec![\n v[v.len()]]);\n}\n'
    (finding,) = [f for f in report(code, "lib.rs")["findings"] if f["rule"] == "off-by-one"]
    assert finding["line"] == 5


def test_lifetimes_and_raw_strings_hide_no_brackets():
    code = "fn f<'a>(s: &'a str) -> &'a str { s.trim_matches('(') }\nconst S: &str = r#\"{\"(\"#;"
    assert functions_of(code)["f"]["cyclomatic"] == 1


def test_an_empty_attribute_is_unverified():
    assert faults_in("#[]\nfn f(a: u8) -> u8 { a }") == ["unverified-syntax:low"]


@pytest.mark.parametrize(("end", "space"), [("count()", "O(1)"), ("collect()", "O(n)")])
def test_an_iterator_holds_nothing_until_it_is_collected(end, space):
    code = f"fn f(v: &[u8]) -> T {{ v.iter().filter(|a| **a > 0).map(|a| a + 1).{end} }}"
    assert functions_of(code)["f"]["space_complexity"] == space


@pytest.mark.parametrize(
    ("value", "time"),
    [("self.head.take()", "O(1)"), ("v.get(0).cloned()", "O(1)"), ("v.iter().cloned()", "O(n)")],
)
def test_to_map_an_option_is_one_step(value, time):
    code = f"impl L {{ fn f(&mut self, v: &[u8]) -> T {{ {value}.map(|a| a + 1) }} }}"
    assert functions_of(code)["f"]["time_complexity"] == time


def test_the_newest_syntax_is_read_and_any_declared_result_is_returned():
    code = """\
unsafe extern "C" { pub safe fn abs(x: i32) -> i32; }
pub fn bytes<'a>(x: &'a [u8]) -> impl Iterator<Item = &'a u8> + use<'a> { x.iter() }
pub fn shown<'a>(x: &'a str) -> impl std::fmt::Display + 'a { x }
"""
    assert (list(functions_of(code)), faults_in(code)) == (["bytes", "shown"], [])


def test_a_tuple_struct_does_not_call_its_own_constructor():
    code = "struct Stack(Vec<u8>);\nimpl Stack { fn new() -> Self { Stack(Vec::new()) } }\n"
    assert functions_of(code)["new"]["time_complexity"] == "O(1)"


def test_the_halves_of_split_at_are_halves():
    code = """\
fn total(items: &[u32]) -> u32 {
    if items.len() == 1 { return items[0]; }
    let (left, right) = items.split_at(items.len() / 2);
    total(left) + total(right)
}
"""
    assert functions_of(code)["total"]["time_complexity"] == "O(n)"
