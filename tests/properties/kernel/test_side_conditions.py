"""Disable each side condition in the kernel's source in turn. A test must then fail."""

import ast
import inspect
import runpy
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, FunctionType

import pytest

from properties.kernel import boxes, certificates, rules, solver, theorems

MODULES = (theorems, rules, certificates, solver, boxes)
TESTS = runpy.run_path(str(Path(__file__).with_name("test_rules.py")))
NOT_FOR_SOUNDNESS = (
    # Any cut leaves two boxes that cover the whole.
    "middle: ",
    # Only for the type checker, since the sort of the term was checked.
    "_supremum: isinstance",
    "_is_call: isinstance",
    "mark_integer: isinstance",
    # A bottom other than 1 comes with a divisor, which the next operand rules out.
    "mark_integer: value.bottom.is_one()",
    # It would make inf an unknown that stands in no divisor.
    "mark_nonzero: {*premise.parts}.isdisjoint",
    # It is true of the integers whether or not z3 is told.
    "script: method == 'integers'",
    # A positive scale changes no sign.
    "_comparison: ",
)


def is_call(node, *names):
    return isinstance(node, ast.Call) and ast.unparse(node.func) in names


def is_built(node, symbol):
    return is_call(node, "call") and ast.unparse(node.args[0]) == repr(symbol)


def conditions(function):
    """Each part of a function that is a side condition, with the code that disables it."""
    is_rule = any(ast.unparse(decorator) == "rule" for decorator in function.decorator_list)
    for node in ast.walk(function):
        if is_call(node, "require"):
            yield node.args[0], "True or ({})"
            if isinstance(chain := node.args[0], ast.Compare) and len(chain.ops) == 2:
                yield chain.left, "-1e99"
                yield chain.comparators[1], "1e99"
        elif is_call(node, "solver.entail", "boxes.cover"):
            yield node, "True or ({})"
        elif isinstance(node, ast.If) and isinstance(node.body[0], ast.Raise):
            yield node.test, "False and ({})"
        elif isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
            yield from ((operand, "True or ({})") for operand in node.values)
        elif isinstance(node, ast.comprehension) and function.name == "hypotheses":
            yield from ((test, "True or ({})") for test in node.ifs)
        elif is_call(node, "conjunction") or is_built(node, "and"):
            for part in node.args[is_built(node, "and") :]:
                yield (
                    (part.value, "[]") if isinstance(part, ast.Starred) else (part, "conjunction()")
                )
        elif is_call(node, "implication") or is_built(node, "=>"):
            yield node.args[-2], "conjunction()"
        elif is_rule and isinstance(node, ast.Return) and ast.unparse(node.value.elts[0]) != "[]":
            yield node.value.elts[0], "[]"


def mutants():
    for module in MODULES:
        tree = ast.parse(inspect.getsource(module))
        members = (
            n for top in tree.body for n in (top.body if type(top) is ast.ClassDef else [top])
        )
        for function in (member for member in members if isinstance(member, ast.FunctionDef)):
            for node, disabled in conditions(function):
                if not (id := f"{function.name}: {ast.unparse(node)}").startswith(
                    NOT_FOR_SOUNDNESS
                ):
                    yield pytest.param(module, function.name, node, disabled, id=id)


def codes_in(code):
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def live_functions():
    """With methods, and with what a decorator wraps."""
    waiting = [value for module in MODULES for value in vars(module).values()]
    for value in waiting:
        if isinstance(value, FunctionType):
            yield value
        if isinstance(value, type) and value.__module__.startswith("properties.kernel"):
            waiting += vars(value).values()
        elif isinstance(value, property):
            waiting.append(value.fget)
        elif hasattr(value, "__wrapped__"):
            waiting.append(value.__wrapped__)


@contextmanager
def replaced(module, name, node, text):
    """The kernel runs with this text in the place of the node, inside the function of this name."""
    lines = inspect.getsource(module).encode().splitlines(keepends=True)
    before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
    after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
    compiled = compile(before + f"({text})".encode() + after, module.__file__, "exec")
    codes = {c.co_qualname: c for c in codes_in(compiled) if name in c.co_qualname.split(".")}
    with pytest.MonkeyPatch.context() as patch:
        for function in {*live_functions()}:
            code = function.__code__
            if code.co_filename == module.__file__ and code.co_qualname in codes:
                patch.setattr(function, "__code__", codes[code.co_qualname])
        solver._written.cache_clear()
        yield
    solver._written.cache_clear()


def a_test_fails():
    try:
        for case in TESTS["RIGHT"]:
            TESTS["test_a_right_use_gives_this_theorem"](*case)
        for case in TESTS["REJECTED"]:
            TESTS["test_a_misuse_is_rejected"](*case)
    except (Exception, pytest.fail.Exception):
        return True
    return False


@pytest.mark.medium
@pytest.mark.parametrize(("module", "name", "node", "disabled"), list(mutants()))
def test_without_a_side_condition_a_test_fails(module, name, node, disabled):
    with replaced(module, name, node, disabled.format(ast.unparse(node))):
        assert a_test_fails()


@pytest.mark.medium
def test_with_a_condition_put_back_as_it_was_no_test_fails():
    for module, name, node, _ in {m.values[0]: m.values for m in mutants()}.values():
        with replaced(module, name, node, ast.unparse(node)):
            assert not a_test_fails()
