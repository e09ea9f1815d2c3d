"""A recursion on the two sides of a cut is not exponential, however the cut is written."""

import pytest

from samples import report

SORTS = {
    "a.c": """\
void sort(int a[], int low, int high) {
    if (low >= high) return;
    int i = low;
    for (int j = low; j < high; j++) if (a[j] < a[high]) swap(&a[i++], &a[j]);
    sort(a, low, i - 1);
    sort(a, i + 1, high);
}
""",
    "a.go": """\
func sort(a []int) {
	if len(a) < 2 {
		return
	}
	i := 0
	for j := range a {
		if a[j] < a[len(a)-1] {
			a[i], a[j] = a[j], a[i]
			i++
		}
	}
	sort(a[:i])
	sort(a[i+1:])
}
""",
    "a.rs": """\
fn sort(v: &mut [i32]) {
    if v.len() <= 1 { return; }
    let at = partition(v);
    let (left, right) = v.split_at_mut(at);
    sort(left);
    sort(&mut right[1..]);
}
fn partition(v: &mut [i32]) -> usize {
    let (mut i, last) = (0, v.len() - 1);
    for j in 0..=last { if v[j] <= v[last] { v.swap(i, j); i += 1; } }
    i - 1
}
""",
}


@pytest.mark.parametrize("name", SORTS)
def test_quicksort_is_quadratic_at_worst(name):
    (source,) = report(SORTS[name], name)["sources"]
    assert source["time_complexity"] == "O(n^2)"
