"""Scenarios' results in the JUnit XML that CI servers read."""

import re
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

# XML 1.0 cannot hold these, even escaped.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def report(suites: dict[str, list[dict[str, Any]]]) -> bytes:
    """One suite for each agent, and one case for each of its scenarios."""
    root = Element("testsuites", _totals([one for results in suites.values() for one in results]))
    for agent, results in suites.items():
        suite = SubElement(root, "testsuite", _totals(results), name=agent)
        for one in results:
            case = SubElement(suite, "testcase", classname=agent, name=one["name"], time=str(one["seconds"]))
            if differences := one["differences"]:
                SubElement(case, "failure", message=differences[0]).text = "\n".join(differences)
    indent(root)
    return _FORBIDDEN.sub("\ufffd", tostring(root, "unicode")).encode()


def _totals(results: list[dict[str, Any]]) -> dict[str, str]:
    return {
        "tests": str(len(results)),
        "failures": str(sum(not one["passed"] for one in results)),
        "errors": "0",
        "time": f"{sum(one['seconds'] for one in results):.3f}",
    }
