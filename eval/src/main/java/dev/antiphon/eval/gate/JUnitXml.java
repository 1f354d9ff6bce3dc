package dev.antiphon.eval.gate;

import dev.antiphon.eval.gate.Check.Status;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** A gate's checks as CI servers read test results: a suite for each stage, and a case for each check. */
final class JUnitXml {
    private JUnitXml() {}

    static String of(List<Check> checks) {
        Map<String, List<Check>> byStage =
                checks.stream().collect(Collectors.groupingBy(Check::stage, LinkedHashMap::new, Collectors.toList()));
        StringWriter text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            xml.writeStartDocument("UTF-8", "1.0");
            startGroup(xml, "\n", "testsuites", "gate", checks);
            for (Map.Entry<String, List<Check>> stage : byStage.entrySet()) {
                startGroup(xml, "\n  ", "testsuite", stage.getKey(), stage.getValue());
                for (Check check : stage.getValue()) {
                    testCase(xml, check);
                }
                xml.writeCharacters("\n  ");
                xml.writeEndElement();
            }
            xml.writeCharacters("\n");
            xml.writeEndDocument();
            xml.close();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return text + "\n";
    }

    private static void startGroup(XMLStreamWriter xml, String indent, String element, String name, List<Check> checks)
            throws XMLStreamException {
        xml.writeCharacters(indent);
        xml.writeStartElement(element);
        xml.writeAttribute("name", legal(name));
        xml.writeAttribute("tests", Integer.toString(checks.size()));
        xml.writeAttribute("failures", count(checks, Status.MISSED));
        xml.writeAttribute("errors", count(checks, Status.ERROR));
        xml.writeAttribute("skipped", count(checks, Status.SKIPPED));
    }

    private static void testCase(XMLStreamWriter xml, Check check) throws XMLStreamException {
        xml.writeCharacters("\n    ");
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", legal("gate." + check.stage()));
        xml.writeAttribute("name", legal(check.name()));
        xml.writeStartElement(
                switch (check.status()) {
                    case PASSED -> "system-out";
                    case MISSED -> "failure";
                    case ERROR -> "error";
                    case SKIPPED -> "skipped";
                });
        if (check.status() != Status.PASSED) {
            xml.writeAttribute("message", legal(check.detail()));
        }
        xml.writeCharacters(legal(check.detail()));
        xml.writeEndElement();
        xml.writeEndElement();
    }

    private static String count(List<Check> checks, Status status) {
        return Long.toString(
                checks.stream().filter(check -> check.status() == status).count());
    }

    /** XML 1.0 cannot hold most control characters or half a surrogate pair, even as references. */
    private static String legal(String text) {
        return text.replaceAll(
                "[^\\t\\n\\r\\x20-\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]", Character.toString(0xFFFD));
    }
}
