"""An audit as JUnit XML. An INCOMPLETE rule is an error, so that it never passes."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from surefoot.analysis.audit.verdicts import RuleResult, Verdict
from surefoot.report.blocks import printable
from surefoot.report.pages.audit_page import samples_text

FORMAT_VERSION = 1
_ELEMENTS = {
    Verdict.FAIL: ("failure", "failures"),
    Verdict.INCOMPLETE: ("error", "errors"),
    Verdict.NOT_EXERCISED: ("skipped", "skipped"),
}


def junit_xml(log: str, rules: Sequence[RuleResult], simulated: bool) -> str:
    counts = {
        total: str(sum(rule.verdict is verdict for rule in rules))
        for verdict, (_, total) in _ELEMENTS.items()
    }
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", {"name": printable(log), "tests": str(len(rules)), **counts})
    properties = SubElement(suite, "properties")
    for name, value in (("version", FORMAT_VERSION), ("simulated", simulated)):
        SubElement(properties, "property", name=name, value=str(value).lower())
    for rule in rules:
        case = SubElement(suite, "testcase", classname="surefoot.audit", name=rule.name)
        if rule.verdict in _ELEMENTS:
            when = "" if rule.first_violation_s is None else f"At {rule.first_violation_s:.3f} s: "
            message = printable(when + (rule.detail or "The run never exercised this rule."))
            outcome = SubElement(case, _ELEMENTS[rule.verdict][0], message=message)
            outcome.text = f"{rule.claim} {samples_text(rule.samples)}".strip()
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
