"""A recursion on the children of a node is linear, however it gets hold of them."""

import pytest

from samples import report

WALKS = {
    "getter.c": """\
int weigh(value tree, int depth) {
    int total = depth;
    for (int i = 0; i < value_length(tree); i++) {
        value inner = value_get(value_copy(tree), i);
        total += weigh(inner, depth + 1);
    }
    return total;
}
""",
    "rebuilt.c": """\
value prune(value tree, int depth) {
    for (int i = 0; i < value_length(tree); i++) {
        value inner = value_get(tree, i);
        value pruned = prune(inner, depth + 1);
        tree = value_set(tree, i, pruned);
    }
    return tree;
}
""",
    "fields.c": """\
int weigh(struct node *tree, int depth) {
    if (!tree) return depth;
    struct node *first = tree->one, *second = tree->other;
    return weigh(first, depth + 1) + weigh(second, depth + 1);
}
""",
    "iterator.cpp": """\
int weigh(Node* tree, int depth) {
    int total = depth;
    for (auto it = tree->kids.begin(); it != tree->kids.end(); ++it) total += weigh(*it, depth + 1);
    return total;
}
""",
    "Tree.java": """\
class Tree {
    private Tree one, other;
    Tree smaller() { return one; }
    Tree larger() { return other; }
    static int weigh(Tree tree, int depth) {
        if (tree == null) return depth;
        return weigh(tree.smaller(), depth + 1) + weigh(tree.larger(), depth + 1);
    }
}
""",
    "keys.py": """\
def weigh(tree, depth):
    if tree is None:
        return depth
    return weigh(tree.get("one"), depth + 1) + weigh(tree.get("other"), depth + 1)
""",
    "methods.js": """\
export const weigh = (tree, depth) =>
  tree ? weigh(tree.getChildAt(0), depth + 1) + weigh(tree.getChildAt(1), depth + 1) : depth;
""",
}
STEPS = """\
def best(jobs, at):
    if at >= len(jobs):
        return 0
    return max(best(jobs, at + 1), 1 + best(jobs, next_item(at)))
"""


def rules_in(document):
    return [each["rule"] for each in document["findings"]]


@pytest.mark.parametrize("name", WALKS)
def test_a_walk_is_linear_and_no_fault(name):
    document = report(WALKS[name], name)
    assert document["sources"][0]["time_complexity"] == "O(n)"
    assert "exponential-recursion" not in rules_in(document)


def test_a_position_that_a_getter_gives_is_no_child():
    assert report(STEPS, "a.py")["sources"][0]["time_complexity"] == "O(2^n)"


def test_objects_that_calls_make_are_not_the_same_cases_again():
    code = WALKS["fields.c"].replace("tree->one", "lower(tree)").replace("tree->other", "up(tree)")
    assert "exponential-recursion" not in rules_in(report(code, "a.c"))
