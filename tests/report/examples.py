"""Small reports, made without running any claim."""

from pathlib import Path

from verify.claims.outline import Outline
from verify.claims.results import ControlResult, Result, Witness
from verify.claims.settings import Settings
from verify.report.folder import output_folder
from verify.report.model import Code, Report, Section, Table
from verify.report.standing import Standing
from verify.report.summary import check_report

AWKWARD = (
    '<script>document.title = "run"</script> <img src=x> [a](b) **c** `d` ``` a|b h[i] &amp; {{ 7*7 }} ]]>'
)


def ladder(slope, claimed=-1):
    sizes = [50, 100, 200, 400]
    means = [n**slope for n in sizes]
    errors = [mean / 10 for mean in means]
    fitted = {"slope": slope, "claimed": claimed, "log_power": 0}
    return {"rate": {"n": sizes, "mean": means, "standard_error": errors, **fitted}}


def checked(results):
    return check_report(Standing.of(results, Outline()), Settings(), Path("out"), None)


def write_report(report, out):
    with output_folder(out, report.command) as folder:
        folder.publish(report)


def paper():
    """A lemma with a false step, a theorem that uses it, a false corollary and an unrelated rate."""
    refuted = {"verdict": "refuted", "expected": "refuted", "evidence": "exact"}
    witness = Witness({"x": [0.123456789] * 60}, "3", ">", "2")
    control = ControlResult(name="scaled rows", verdict="refuted", details=ladder(0))
    latex = r"\frac{1}{n}\sum_{i=1}^n \ell(\hat y_i, y_i) \le " + " + ".join([r"\sqrt{d \log n}"] * 8)
    return [
        Result(id="p/lemma-a.1", verdict="survived", tightness=0.9996),
        Result(id="p/lemma-a.1/count", role="step", counterexample=witness, **refuted),
        Result(
            id="p/lemma-a.1/count/repaired", verdict="survived", role="repair", repairs="p/lemma-a.1/count"
        ),
        Result(id="p/theorem-2", verdict="survived", uses=("p/lemma-a.1",), latex=latex),
        Result(id="p/corollary-3", uses=("p/theorem-2",), counterexample=witness, **refuted),
        Result(id="p/eq-1.8", verdict="survived", details=ladder(-1.02), controls=(control,)),
    ]


def awkward(command, text=AWKWARD):
    """`text` in every place where a user's words can land."""
    result = Result(
        id="mine/awkward",
        verdict="refuted",
        **dict.fromkeys(("statement", "explanation", "reason"), text),
        latex=r"\text{<img src=x>} \href{https://example.org}{x} \style{position: fixed}{y} < z",
        conditions=(text,),
        counterexample=Witness({"name": text}, "1", ">", "0", text),
        controls=(ControlResult(name=text, verdict="survived", details=ladder(0)),),
        details={"region": text, **ladder(-1)},
    )
    if command == "check":
        return checked([result])
    return Report(command, text, [result], [Section(text, [text, Code(text), Table([text], [[text]])])])
