"""Rewriting a module's syntax tree so that each literal, operator, call, attribute and item calls a hook.

`hooks.py` defines the hooks. They are builtins of the rewritten module, under names that start with PREFIX.
"""

import ast
import re
from itertools import count
from pathlib import Path
from typing import Any

PREFIX = "_gate_"
REBINDS = "__rebinds__"
"""A global of each module that has a `global` statement."""
MARK = "__gated__"
"""An attribute of every class that was defined behind the gate."""

_OPERATORS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.MatMult: "matmul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.BitAnd: "and_",
    ast.BitOr: "or_",
    ast.BitXor: "xor",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
}
_COMPARISONS = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
_DECIMAL = re.compile(r"(\d[\d_]*\.?|\.\d)[\d_]*([eE][+-]?\d{1,5})?")
_NEVER_RUN = ("annotation", "returns", "type_params", "pattern")


class Rewriter(ast.NodeTransformer):
    def __init__(self, filename: str, source: str) -> None:
        self._file, self._lines = Path(filename).name, source.encode().splitlines()
        self._temporaries = count()
        self.rebinds = False

    def generic_visit(self, node: ast.AST) -> Any:
        for name in node._fields:
            value = getattr(node, name, None)
            if isinstance(value, ast.AST) and name not in _NEVER_RUN:
                setattr(node, name, self.visit(value))
            elif isinstance(value, list) and name not in _NEVER_RUN:
                setattr(node, name, self._visit_all(value))
        return node

    def _visit_all(self, nodes: list[Any]) -> list[Any]:
        visited = (self.visit(node) if isinstance(node, ast.AST) else node for node in nodes)
        return [part for node in visited for part in (node if isinstance(node, list) else [node])]

    def _site(self, node: ast.expr) -> ast.expr:
        """How a result names this call."""
        return _at(node, ast.Constant, f"{_dotted(node)} ({self._file}, line {node.lineno})")

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if not isinstance(node.value, float | complex):
            return node
        # From the text, since the parser has already rounded it. Inside an f-string its place can be off.
        text = self._lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode(errors="replace")
        is_found = _DECIMAL.fullmatch(text) and float(text) == node.value
        return _hook(node, "literal", _at(node, ast.Constant, text if is_found else repr(node.value)))

    def visit_Global(self, node: ast.Global) -> ast.stmt:
        self.rebinds = True
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        return _hook(node, _OPERATORS[type(node.op)], self.visit(node.left), self.visit(node.right))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        node.operand = self.visit(node.operand)
        return _hook(node, "invert", node.operand) if isinstance(node.op, ast.Invert) else node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if any(isinstance(op, ast.Is | ast.IsNot) for op in node.ops):
            node.left, *node.comparators = (_hook(x, "identity", x) for x in (node.left, *node.comparators))
        elif len(node.ops) == 1 and type(node.ops[0]) in _COMPARISONS:
            return _hook(node, _COMPARISONS[type(node.ops[0])], node.left, *node.comparators)
        return node

    def visit_Match(self, node: ast.Match) -> ast.stmt:
        self.generic_visit(node)
        for case in node.cases:
            for part in ast.walk(case.pattern):
                # Such patterns ask for a type or compare with a float, and neither passes a hook.
                if isinstance(part, ast.MatchClass) or isinstance(getattr(part, "value", None), float):
                    refusal = _at(node, ast.Constant, "a pattern with a class or a float has no exact form")
                    node.subject = _hook(node.subject, "refuse", refusal)
        node.subject = _hook(node.subject, "known", node.subject)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        site = self._site(node.func)
        self.generic_visit(node)
        node.func = _hook(node.func, "callee", node.func, site)
        for keyword in node.keywords:
            # Where a claim looks for its cases does not bear on its body.
            if keyword.arg == "given":
                nothing = ast.arguments([], [], None, [], [], None, [])
                keyword.value = _hook(keyword, "attempt", _at(keyword, ast.Lambda, nothing, keyword.value))
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        node.value = self.visit(node.value)
        if node.attr.startswith("__") and not node.attr.endswith("__"):
            return node  # The compiler renames it, and only the body's own classes have such names.
        if isinstance(node.ctx, ast.Load):
            return _hook(node, "attribute", node.value, _at(node, ast.Constant, node.attr))
        node.value = _hook(node, "owner", node.value)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        node.value = _hook(node, "items", node.value)
        return node

    def visit_Dict(self, node: ast.Dict) -> ast.expr:
        self.generic_visit(node)
        if None in node.keys:
            return node
        pairs = [_tuple(node, pair) for pair in zip(node.keys, node.values, strict=True)]
        return _hook(node, "mapping", _tuple(node, pairs))

    def visit_DictComp(self, node: ast.DictComp) -> ast.expr:
        self.generic_visit(node)
        pair = _tuple(node, [node.key, node.value])
        return _hook(node, "mapping", _at(node, ast.ListComp, pair, node.generators))

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        """The owner and the key of the target are evaluated once, as Python does."""
        target, before = node.target, list[ast.stmt]()

        def kept(value: ast.expr) -> str:
            name = f"{PREFIX}{next(self._temporaries)}"
            before.append(_at(node, ast.Assign, [_at(node, ast.Name, name, ast.Store())], value))
            return name

        if isinstance(target, ast.Name):
            parts = [target.id]
        elif isinstance(target, ast.Attribute):
            parts = [kept(self.visit(target.value))]
        else:
            key = _at(node, ast.Subscript, _name(node, PREFIX + "key"), self.visit(target.slice), ast.Load())
            parts = [kept(self.visit(target.value)), kept(key)]

        def place(context: ast.expr_context) -> ast.expr:
            names = [_name(node, part) for part in parts]
            if isinstance(target, ast.Name):
                return _at(node, ast.Name, target.id, context)
            if isinstance(target, ast.Attribute):
                return self.visit(_at(node, ast.Attribute, *names, target.attr, context))
            return self.visit(_at(node, ast.Subscript, *names, context))

        name = _at(node, ast.Constant, _OPERATORS[type(node.op)])
        updated = _hook(node, "in_place", name, place(ast.Load()), self.visit(node.value))
        return [*before, _at(node, ast.Assign, [place(ast.Store())], updated)]

    def _decorated(self, node: Any) -> Any:
        sites = [self._site(decorator) for decorator in node.decorator_list]
        self.generic_visit(node)
        pairs = zip(node.decorator_list, sites, strict=True)
        node.decorator_list = [_hook(decorator, "callee", decorator, site) for decorator, site in pairs]
        return node

    visit_FunctionDef = _decorated

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.stmt:
        self._decorated(node)
        node.bases = [_hook(base, "base", base) for base in node.bases]
        mark = _at(node, ast.Name, MARK, ast.Store())
        node.body.append(_at(node, ast.Assign, [mark], _at(node, ast.Constant, True)))
        return node

    def visit_Raise(self, node: ast.Raise) -> ast.stmt:
        self.generic_visit(node)
        node.exc = node.exc and _hook(node, "raising", node.exc)
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        node.test, node.msg = self.visit(node.test), None
        return node

    def _watched(self, node: Any) -> Any:
        """Whatever may stop an exception shows it to a hook first."""
        self.generic_visit(node)
        caught = _at(node, ast.Expr, _hook(node, "caught"))
        for handler in getattr(node, "handlers", []):
            handler.body.insert(0, caught)
        watcher = _at(node, ast.ExceptHandler, None, None, [caught, _at(node, ast.Raise)])
        node.body = [_at(node, ast.Try, node.body, [watcher], [], [])]
        return node

    visit_Try = visit_TryStar = visit_With = _watched


def _at(place: Any, kind: Any, *fields: Any) -> Any:
    return kind(
        *fields,
        lineno=place.lineno,
        col_offset=place.col_offset,
        end_lineno=place.end_lineno,
        end_col_offset=place.end_col_offset,
    )


def _name(place: ast.AST, name: str) -> ast.expr:
    return _at(place, ast.Name, name, ast.Load())


def _tuple(place: ast.AST, entries: Any) -> ast.expr:
    return _at(place, ast.Tuple, list(entries), ast.Load())


def _hook(place: ast.AST, name: str, *arguments: ast.expr) -> ast.expr:
    return _at(place, ast.Call, _name(place, PREFIX + name), list(arguments), [])


def _dotted(node: ast.expr) -> str:
    match node:
        case ast.Name(id=name):
            return name
        case ast.Attribute(value=owner, attr=name):
            return f"{_dotted(owner)}.{name}"
        case ast.Call(func=function):
            return f"{_dotted(function)}(...)"
    return "(...)"
