"""A file that a shell script writes is judged beside the others that the script writes."""

MODELS = "def make({}):\n    print({})\n".format
USE = "from models import make\nmake(1)\n"


def script(**files):
    documents = (f"cat > {name}.py <<'END'\n{text}END\n" for name, text in files.items())
    return "#!/bin/bash\n" + "".join(documents)


def faulty(run, write, files):
    write({"pyproject.toml": "[project]\nname = 'a'\n", **files})
    found = run("check", "--format", "json").json["findings"]
    return [each["path"] for each in found if each["rule"] == "wrong-arguments"]


def test_each_version_of_a_file_has_its_own_callers(run, write):
    files = {"models.py": MODELS("a, b", "a, b"), "main.py": "import models\nmodels.make(1, 2)\n"}
    assert not faulty(run, write, {**files, "a.sh": script(models=MODELS("a", "a"), use=USE)})
    assert not faulty(run, write, {"a.sh": script(use=USE)})
    assert faulty(run, write, {"a.sh": script(models=MODELS("a, b", "a, b"), use=USE)}) == ["a.sh"]
