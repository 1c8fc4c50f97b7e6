"""Filling the templates."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from ...claims.plain import describe_all
from .. import papers, words
from ..model import Code, Report, Table
from ..phrases import counted
from ..terminal import printable
from . import graph, rates
from .mathml import typeset


def render_html(report: Report) -> str:
    template = _environment().get_template("check.html" if report.standing else "page.html")
    return printable(template.render(report=report))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    for function in (words.closeness, counted, words.surprise, describe_all, typeset):
        environment.filters[function.__name__] = function
    environment.tests.update(table=lambda x: isinstance(x, Table), code=lambda x: isinstance(x, Code))
    environment.globals.update(words=words, papers=papers, graph=graph, rates=rates)
    return environment
