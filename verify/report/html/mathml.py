"""LaTeX as MathML, which browsers typeset with no script."""

import html
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

_LAYOUT = frozenset(
    {
        "accent",
        "columnalign",
        "display",
        "displaystyle",
        "fence",
        "form",
        "linethickness",
        "lspace",
        "mathvariant",
    }
    | {"maxsize", "minsize", "movablelimits", "rspace", "scriptlevel", "stretchy", "width"}
)
_MARKS = frozenset("()[]{}|‖")


def typeset(latex: str) -> Markup:
    try:
        return _serialised(convert_to_element(latex, display="block"))
    except Exception:  # The converter has a dozen unrelated error types, and a typo must not cost the report.
        return Markup("<code>{}</code>").format(latex)


def _serialised(element: Element) -> Markup:
    """The converter's own output leaves `\\text{<script>}` and `\\href` live, so it is written out here."""
    attributes = {name: value for name, value in element.items() if name in _LAYOUT}
    text = html.unescape(element.text or "")
    # After \big and its kin, the converter leaves these as they were written.
    text = {r"\{": "{", r"\}": "}", r"\|": "‖"}.get(text, text)
    if element.tag == "mo" and text in _MARKS and "fence" not in attributes and "minsize" not in attributes:
        # As in TeX, only \left and \right make a bracket grow.
        attributes |= {"stretchy": "false", "lspace": "0", "rspace": "0"}
    if element.tag == "mi" and len(text) > 1:
        attributes["class"] = "operator"
    written = Markup("").join(Markup(' {}="{}"').format(*pair) for pair in attributes.items())
    children = Markup("").join(map(_serialised, element))
    return Markup("<{0}{1}>{2}{3}</{0}>").format(element.tag, written, text, children)
