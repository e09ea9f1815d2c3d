"""XML from outside is read by a parser that loads external entities."""

from aigi_analyzers.rules.rule import Rule

EXTERNAL_ENTITIES = Rule(
    "external-entities",
    "security",
    "input_validation vulnerability_score",
    "high",
    fix="Have the parser refuse document types, or load no external entity.",
    follows_data=True,
    cwe=611,
    docs="""XML from outside is read by a parser that loads external entities.

    A document can name a file or an address as an entity, and so read it through this server.
    Java's parsers do that unless told not to. Those of .NET, lxml and libxmljs must be told to.

    Bad (Orders.java):
        import javax.servlet.http.HttpServletRequest;
        import javax.xml.parsers.DocumentBuilderFactory;
        class Orders {
            Object read(HttpServletRequest request) throws Exception {
                DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
                return factory.newDocumentBuilder().parse(request.getInputStream());
            }
        }
    Good (Orders.java):
        import javax.servlet.http.HttpServletRequest;
        import javax.xml.parsers.DocumentBuilderFactory;
        class Orders {
            Object read(HttpServletRequest request) throws Exception {
                DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
                factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
                return factory.newDocumentBuilder().parse(request.getInputStream());
            }
        }
    """,
)
