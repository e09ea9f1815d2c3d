"""Java and C#: what the front ends read."""

import pytest

from samples import report


def functions(code, name):
    (source,) = report(code, name)["sources"]
    assert source["syntax_valid"] is True
    return {each["qualified_name"]: each for each in source["functions"]}


JAVA = """\
package shop;

public record Order(int cents) implements Priced {
    public Order { if (cents < 0) throw new IllegalArgumentException("cents"); }

    interface Priced { int cents(); default boolean isFree() { return cents() == 0; } }

    @Retry(on = TimeoutException.class, times = {1, 2})
    int grade(Object value) {
        rows: for (var row : rows()) {
            try (var in = open(row)) { continue rows; } catch (IOException | Error e) { log(e); }
        }
        Runnable note = () -> { if (value == null) log(value); };
        return switch (value) {
            case Integer n when n > 0 -> 1;
            case String s -> 2;
            default -> 0;
        };
    }
}
"""
CSHARP = """\
namespace Shop;

public class Order(int cents)
{
    public string Name { get; set; } = "";
    public int Tax => cents > 100 ? 20 : 0;

    public int Grade(Order? other, List<int> rows)
    {
        int Twice(int n) => n > 0 ? 2 * n : 0;
        var kept = from row in rows where row > 0 select Twice(row);
#if DEBUG
        if (other is null) {
#else
        if (other is not null) {
#endif
            return kept.Count();
        }
        return other?.Tax ?? 0;
    }
#if FAST
    int Quick() => 1;
#else
    int Slow() => 2;
#endif
}
"""


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [
        (
            "Order.java",
            JAVA,
            {"Order.Order": 2, "Order.Priced.isFree": 1, "Order.grade": 5, "Order.grade.note": 2},
        ),
        (
            "Order.cs",
            CSHARP,
            {
                "Order.Tax": 2,
                "Order.Grade": 6,
                "Order.Grade.Twice": 2,
                "Order.Quick": 1,
                "Order.Slow": 1,
            },
        ),
    ],
    ids=["Java", "C#"],
)
def test_what_is_a_function_and_what_is_a_decision(name, code, expected):
    found = functions(code, name)
    assert {key: f["cyclomatic"] for key, f in found.items() if "<" not in key} == expected


@pytest.mark.parametrize(
    "member",
    [
        "A(int n) { check(n); super(n); }",
        "void log(String @Nullable ... words) { print(words); }",
        "int _(int n) { return n; }",
    ],
)
def test_java_that_the_grammar_lacks_is_not_called_broken(member):
    document = report(f"class A extends B {{ {member} }}", "A.java")
    assert not any(each["will_fail"] for each in document["findings"])
