"""mutmut's mutants as plain edits of a source file, and a seeded sample of them."""

import ast
import hashlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import libcst as cst
from mutmut.mutation.file_mutation import Mutation, MutationVisitor
from mutmut.mutation.mutators import mutation_operators
from mutmut.mutation.pragma_handling import get_ignored_lines

# Changing a string's case twice adds nothing to wrapping it once.
OPERATORS = [entry for entry in mutation_operators if entry[1] not in ("string.lower", "string.upper")]


class EveryFunction(MutationVisitor):
    """mutmut skips decorated functions for its own runner's sake. An edited file has no such limit."""

    def _skip_node_and_children(self, node):
        return not isinstance(node, cst.FunctionDef) and super()._skip_node_and_children(node)


@dataclass(frozen=True)
class Mutant:
    id: str
    path: Path
    module: cst.Module
    mutation: Mutation

    @property
    def line(self):
        return self.mutation.source_span.start_line

    def source(self):
        return self.module.deep_replace(self.mutation.original_node, self.mutation.mutated_node).code

    def lines_that_run_it(self):
        """The innermost statement around the edit; none if that runs on import."""
        around = [
            node
            for node in ast.walk(ast.parse(self.module.code))
            if isinstance(node, ast.stmt) and node.lineno <= self.line <= node.end_lineno
        ]
        if not any(isinstance(node, ast.FunctionDef) for node in around):
            return range(0)
        inner = around[-1]
        first = inner.body[0] if isinstance(inner, ast.FunctionDef) else inner
        return range(first.lineno, inner.end_lineno + 1)


def mutants_of(path):
    """An id depends on the text that is edited and not on its line, so it outlasts edits elsewhere."""
    code = path.read_text(encoding="utf-8")
    wrapper = cst.MetadataWrapper(cst.parse_module(code))
    visitor = EveryFunction(OPERATORS, get_ignored_lines(str(path), code, wrapper, None))
    module = wrapper.visit(visitor)
    lines, seen = code.splitlines(), Counter()
    for mutation in visitor.mutations:
        edit = (
            path.as_posix(),
            lines[mutation.source_span.start_line - 1].strip(),
            module.code_for_node(mutation.original_node),
            module.code_for_node(mutation.mutated_node),
        )
        seen[edit] += 1
        yield Mutant(_digest(*edit, seen[edit])[:8], path, module, mutation)


def shuffled(mutants, seed):
    """Any prefix is a uniform sample, and a larger sample holds a smaller one."""
    return sorted(mutants, key=lambda mutant: _digest(seed, mutant.id))


def _digest(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()
