import subprocess
import sys

import pytest

SIBLINGS = ("aggregation", "confidence", "correlation")


@pytest.mark.parametrize("name", SIBLINGS)
def test_a_sibling_loads_no_other_part_and_no_database(name):
    script = f"import sys, aigi_scorer.{name}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    parts = {module.split(".")[1] for module in loaded if module.startswith("aigi_scorer.")}
    assert {part for part in parts if not part.startswith("_")} == {name, "errors"}
    assert not {"sqlite3", "aigi_analyzers"} & set(loaded)
