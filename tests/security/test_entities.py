"""XML from outside, and whether its parser loads external entities."""

import pytest

from samples import report

FACTORY = "DocumentBuilderFactory f = DocumentBuilderFactory.newInstance();"
PARSE = "DocumentBuilder b = f.newDocumentBuilder(); return b.parse(%s);"
BODY = "request.getInputStream()"
TEXT = 'new InputSource(new StringReader(request.getParameter("xml")))'
STAX = "XMLInputFactory f = XMLInputFactory.newInstance(); %s return f.createXMLStreamReader(%s);"
SAX = "http://xml.org/sax/features/external-"
NO_PARAMETERS = f'f.setFeature("{SAX}parameter-entities", false)'


def severities(code, name):
    found = report(code, name)["findings"]
    return [each["severity"] for each in found if each["rule"] == "external-entities"]


def guarded(guard):
    return f"{FACTORY} f.{guard}; {PARSE % BODY}"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (FACTORY + PARSE % BODY, ["high"]),
        (FACTORY + PARSE % TEXT, ["high"]),
        (FACTORY + PARSE % "given", ["low"]),
        (FACTORY + PARSE % 'new File("orders.xml")', []),
        (f"return builder.parse({BODY});", []),
        (f"return new SAXReader().read({BODY});", ["high"]),
        (STAX % ("", BODY), ["high"]),
        (STAX % ("f.setProperty(XMLInputFactory.SUPPORT_DTD, Boolean.FALSE);", BODY), []),
        (STAX % ("f.setProperty(XMLInputFactory.SUPPORT_DTD, true);", BODY), ["high"]),
        (guarded('setAttribute(XMLConstants.ACCESS_EXTERNAL_DTD, "")'), []),
        (guarded('setAttribute(XMLConstants.ACCESS_EXTERNAL_DTD, "all")'), ["high"]),
        (guarded("setFeature(NO_DOCTYPE, true)"), []),
        (guarded("setFeature(NO_DOCTYPE, false)"), ["high"]),
        (guarded("setNamespaceAware(true) /* disallow-doctype-decl */"), ["high"]),
        (guarded("setFeature(Features.NO_DOCTYPE, true)"), []),
        (guarded(f'setFeature("{SAX}general-entities", false)'), ["high"]),
        (guarded(f'setFeature("{SAX}general-entities", false); {NO_PARAMETERS}'), []),
        (guarded("newDocumentBuilder().setEntityResolver(null)"), ["high"]),
        (guarded("newDocumentBuilder().setEntityResolver(resolver)"), []),
        (f"{FACTORY} Parsers.harden(f); {PARSE % BODY}", []),
        (f"{FACTORY} request.setAttribute(key, 1); {PARSE % BODY}", ["high"]),
    ],
    ids=range(21),
)
def test_javas_parsers_load_entities_until_told_not_to(body, expected):
    code = f"""\
class Orders {{
  static final String NO_DOCTYPE = "http://apache.org/xml/features/disallow-doctype-decl";
  DocumentBuilder builder;
  Object read(HttpServletRequest request, InputStream given) throws Exception {{ {body} }}
}}
"""
    assert severities(code, "Orders.java") == expected


CSHARP = """\
class Orders {
  void Read(HttpRequest request) {
    var document = new XmlDocument { XmlResolver = %s };
    document.LoadXml(request.Form["xml"]);
  }
}
"""
PYTHON = """\
from flask import request
from lxml import etree
def read():
    return etree.fromstring(request.data, etree.XMLParser(resolve_entities=%s))
"""
JAVASCRIPT = """\
const xml = require("libxmljs");
module.exports = (req, res) => xml.parseXml(req.body.text, { noent: %s });
"""


@pytest.mark.parametrize(
    ("name", "code", "on", "off"),
    [
        ("a.cs", CSHARP, "new XmlUrlResolver()", "null"),
        ("a.py", PYTHON, "True", "False"),
        ("a.js", JAVASCRIPT, "true", "false"),
    ],
    ids=["csharp", "python", "javascript"],
)
def test_other_parsers_load_entities_only_when_told_to(name, code, on, off):
    assert (severities(code % on, name), severities(code % off, name)) == (["high"], [])


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.py", PYTHON % "False" + "OWN = etree.XMLParser(resolve_entities=True)\n"),
        ("a.cs", CSHARP % "null" + "class Schemas { object Own = new XmlUrlResolver(); }\n"),
    ],
    ids=["python", "csharp"],
)
def test_another_parsers_setting_is_not_held_against_one_that_refuses(name, code):
    assert severities(code, name) == []
