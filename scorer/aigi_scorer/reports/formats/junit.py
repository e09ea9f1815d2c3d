"""JUnit XML: a case for each file, and one for the gate."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from aigi_scorer._printing import printable
from aigi_scorer.reports.check_document import failing, unanalysed
from aigi_scorer.reports.document import Document
from aigi_scorer.reports.formats import View
from aigi_scorer.reports.lines import as_text, finding_lines
from aigi_scorer.reports.summary import conclusion


def render(view: View) -> str:
    report = view.report
    suites = Element("testsuites")
    suite = SubElement(suites, "testsuite", name="aigi-scorer")
    faults, errors = _by_path(failing(report)), _by_path(unanalysed(report))
    for path in sorted({*(file["path"] for file in report["files"]), *faults, *errors}):
        name = printable(view.in_repository(path))
        case = SubElement(
            suite, "testcase", classname="aigi-scorer", name=name, file=name, time="0"
        )
        if found := errors.get(path) or faults.get(path):
            kind = "error" if path in errors else "failure"
            outcome = SubElement(
                case, kind, message=printable(found[0]["message"]), type=found[0]["rule"]
            )
            outcome.text = as_text(line for each in found for line in finding_lines(each))
    gate = SubElement(suite, "testcase", classname="aigi-scorer", name="(gate)", time="0")
    if not report["gate"]["passed"] or report["status"] == "nothing_to_score":
        kind = "skipped" if report["gate"]["passed"] else "failure"
        SubElement(gate, kind, message=printable(conclusion(report))).text = printable(
            conclusion(report)
        )
    counted = {
        "tests": "testcase",
        "failures": "*/failure",
        "errors": "*/error",
        "skipped": "*/skipped",
    }
    for element in (suites, suite):
        element.attrib |= {name: str(len(suite.findall(tag))) for name, tag in counted.items()}
    indent(suites)
    return str(tostring(suites, "us-ascii", xml_declaration=True), "ascii") + "\n"


def _by_path(findings: list[Document]) -> dict[str, list[Document]]:
    grouped: dict[str, list[Document]] = {}
    for finding in findings:
        grouped.setdefault(finding["path"], []).append(finding)
    return grouped
