"""Which modules are the user's, and their code, rewritten."""

import __future__

import ast
import tokenize
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ..exact.precision import Forfeit
from ..system.libraries import LIBRARY_FOLDERS
from .rewrite import PREFIX, REBINDS, Rewriter

Function = ast.FunctionDef | ast.Lambda

_OWN, _BUNDLED = "verify", "verify.properties"


def is_users(module: ModuleType, packages: frozenset[str] = frozenset()) -> bool:
    """`packages` hold claims, and so are the user's even where they are installed like a library."""
    # Asking a lazy module for an attribute would load it.
    names = object.__getattribute__(module, "__dict__")
    name, place = (
        names.get("__name__", ""),
        names.get("__file__") or next(iter(names.get("__path__", ())), ""),
    )
    top = name.partition(".")[0]
    if top == _OWN:
        return name == _BUNDLED or name.startswith(f"{_BUNDLED}.")
    if names.get("__file__") and not place.endswith(".py"):
        return False
    is_installed = place.startswith(LIBRARY_FOLDERS) or "site-packages" in place or "dist-packages" in place
    return bool(place) and (top in packages or not is_installed)


def _parsed(filename: str) -> tuple[ast.Module, Rewriter]:
    try:
        with tokenize.open(filename) as file:
            source = file.read()
        return ast.parse(source, filename), Rewriter(filename, source)
    except (OSError, SyntaxError):
        raise Forfeit(f"the source of {Path(filename).name} cannot be read") from None


def _compiled(statements: list[ast.stmt], filename: str) -> CodeType:
    module = ast.Module(statements, [])
    return compile(module, filename, "exec", __future__.annotations.compiler_flag, dont_inherit=True)


@cache
def statements_of(module: ModuleType) -> tuple[list[CodeType], dict[int, tuple[str, Any]]]:
    """Each top-level statement apart, and by their positions those that assign a plain literal to a name."""
    filename = vars(module).get("__file__") or ""
    codes, literals = list[CodeType](), dict[int, tuple[str, Any]]()
    if not filename:
        return codes, literals
    tree, rewriter = _parsed(filename)
    for statement in tree.body:
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            continue
        match statement:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=value))
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.Constant(value=value))
            ):
                literals[len(codes)] = name, value
        rewritten = rewriter.visit(statement)
        codes.append(_compiled(rewritten if isinstance(rewritten, list) else [rewritten], filename))
    if rewriter.rebinds:
        codes.append(compile(f"{REBINDS} = True", filename, "exec"))
    return codes, literals


@cache
def function_code(code: CodeType, filename: str) -> tuple[CodeType, dict[str, CodeType]]:
    """One function's code, and that of each default value which is made of literals alone."""
    tree, rewriter = _parsed(filename)
    node = rewriter.visit(bare := _definition(code, _functions(tree)))
    parameters = [*node.args.posonlyargs, *node.args.args]
    pairs = [
        *zip(parameters[::-1], node.args.defaults[::-1], strict=False),
        *zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True),
    ]
    defaults = {
        parameter.arg: compile(ast.Expression(default), filename, "eval")
        for parameter, default in pairs
        if default and all(n.id.startswith(PREFIX) for n in ast.walk(default) if isinstance(n, ast.Name))
    }
    node.args.defaults, node.args.kw_defaults = [], [None] * len(node.args.kwonlyargs)
    # Inside a function with these parameters, it has the same free variables as the original.
    factory: Any = ast.parse(f"def factory({', '.join(code.co_freevars)}): pass").body[0]
    if isinstance(bare, ast.Lambda):
        factory.body = [ast.copy_location(ast.Expr(node), node)]
    else:
        node.decorator_list = []
        factory.body = [] if node.name in code.co_freevars else ast.parse(f"global {node.name}").body
        factory.body.append(node)
    return _inner(_inner(_compiled([factory], filename))), defaults


def text_of(function: FunctionType) -> str:
    """Its definition alone, without comments. `inspect` gives a lambda with all that stands around it."""
    code = function.__code__
    return ast.unparse(_definition(code, _functions_in(code.co_filename)))


@cache
def _functions_in(filename: str) -> list[Function]:
    return _functions(_parsed(filename)[0])


def _functions(tree: ast.Module) -> list[Function]:
    return [node for node in ast.walk(tree) if isinstance(node, Function)]


def _inner(code: CodeType) -> CodeType:
    return next(constant for constant in code.co_consts if isinstance(constant, CodeType))


def _definition(code: CodeType, functions: list[Function]) -> Function:
    found = [
        node
        for node in functions
        if getattr(node, "name", "<lambda>") == code.co_name
        and min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))) == code.co_firstlineno
    ]
    if len(found) > 1:
        # Several lambdas share the line. Ours is the innermost whose body holds all of its instructions.
        spans = [span for span in code.co_positions() if None not in span and span[2] != span[3]]
        found = [node for node in found if spans and all(_holds(node.body, *span) for span in spans)][-1:]
    if not found:
        raise Forfeit(f"the source of {code.co_name} cannot be found in {Path(code.co_filename).name}")
    return found[0]


def _holds(node: Any, first_line: Any, last_line: Any, start: Any, end: Any) -> bool:
    begins_before = (node.lineno, node.col_offset) <= (first_line, start)
    return bool(begins_before and (last_line, end) <= (node.end_lineno, node.end_col_offset))
