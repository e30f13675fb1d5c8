"""The mutants of `impl` that cosmic-ray's operators make, in a seeded order."""

import ast
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

ROOT = Path(__file__).parent.parent
CONFIDENCE = re.compile(r"\b(delta|nats|share|lacking|worth|bet|least|erm_size)\b")
"""The names through which a learner's confidence level or union bound passes."""


@dataclass(frozen=True)
class Mutant:
    path: str
    operator: str
    occurrence: int
    line: int
    place: str
    """Its place by the text around it, which edits elsewhere leave as it is."""

    def source(self) -> str:
        return mutate_code(_text(self.path), get_operator(self.operator)(), self.occurrence)

    def name(self) -> str:
        """The file, and the first line that differs."""
        pairs = zip(_text(self.path).splitlines(), self.source().splitlines(), strict=False)
        changed = next((new for old, new in pairs if old != new), "")
        return f"{self.path}: {' '.join(changed.split())}"

    def lines(self) -> range:
        """Those of its statement, up to the body if it has one."""
        statements = (node for node in ast.walk(_tree(self.path)) if isinstance(node, ast.stmt))
        around = [node for node in statements if node.lineno <= self.line <= node.end_lineno]
        if not around:
            return range(self.line, self.line + 1)
        node = max(around, key=lambda node: node.lineno)
        last = node.body[0].lineno - 1 if hasattr(node, "body") else node.end_lineno
        return range(node.lineno, max(last, self.line) + 1)

    def runs_at_import(self) -> bool:
        functions = (n for n in ast.walk(_tree(self.path)) if isinstance(n, ast.FunctionDef))
        return not any(n.body[0].lineno <= self.line <= n.end_lineno for n in functions)

    def touches_confidence(self) -> bool:
        text = _text(self.path).splitlines()[self.line - 1]
        return self.path.startswith(("impl/learners/", "impl/selection/")) and bool(
            CONFIDENCE.search(text)
        )

    def rank(self, seed: int) -> bytes:
        return hashlib.sha256(f"{seed} {self.path} {self.operator} {self.place}".encode()).digest()


def mutants_of(path: str) -> Iterator[Mutant]:
    nodes, lines = list(ast_nodes(get_ast(_text(path)))), _text(path).splitlines()
    for name in operator_names():
        if get_operator(name).arguments():
            continue
        operator = get_operator(name)()
        found = (place for node in nodes for place in enumerate(operator.mutation_positions(node)))
        for occurrence, (index, ((line, column), _)) in enumerate(found):
            yield Mutant(path, name, occurrence, line, f"{lines[line - 1]} {column} {index}")


@cache
def _text(path: str) -> str:
    return (ROOT / path).read_text("utf-8")


@cache
def _tree(path: str) -> ast.Module:
    return ast.parse(_text(path))
