"""junit.xml: one test case per result, which fails when its verdict is not the expected one."""

from xml.etree import ElementTree

from .model import Report, Section
from .terminal import printable, render
from .words import surprise


def render_junit(report: Report) -> str:
    results, name = report.results, f"loo-verify {report.command}"
    unexpected = [result for result in results if not result.as_expected]
    errors = sum(result.verdict == "error" for result in unexpected)
    totals = {
        "tests": str(len(results)),
        "failures": str(len(unexpected) - errors),
        "errors": str(errors),
        "time": f"{sum(result.seconds for result in results):.3f}",
    }
    root = ElementTree.Element("testsuites", totals, name=name)
    suite = ElementTree.SubElement(root, "testsuite", totals, name=name, skipped="0")
    for result in results:
        names = {"classname": printable(result.group), "name": printable(result.id)}
        case = ElementTree.SubElement(suite, "testcase", names, time=f"{result.seconds:.3f}")
        if not result.as_expected:
            blocks = surprise(result)
            kind = "error" if result.verdict == "error" else "failure"
            failure = ElementTree.SubElement(
                case, kind, type=result.verdict, message=printable(str(blocks[0]))
            )
            failure.text = render([Section("", blocks)])
        ElementTree.SubElement(case, "system-out").text = printable(f"{result.verdict}: {result.statement}")
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, encoding="unicode") + "\n"
