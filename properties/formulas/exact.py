"""Evaluate a formula rigorously. Every witness is confirmed here."""

from properties.formulas import evaluation, intervals
from properties.formulas.evaluation import PRECISIONS, Value, Values, rational
from properties.formulas.expressions import Expression, Relation
from properties.formulas.intervals import Arithmetic, Imprecise
from properties.formulas.long_sums import enclose_long_sum

__all__ = ["PRECISIONS", "Value", "Values", "decide", "enclose", "evaluate", "rational", "show"]


def enclose(expression: Expression, values: Values, bits: int = PRECISIONS[0]) -> Value:
    """The exact value, or an interval around it. Raises Undefined or Imprecise."""
    return evaluate(expression, values, Arithmetic(bits))


def decide(
    relation: Relation, values: Values, precisions: tuple[int, ...] = PRECISIONS
) -> bool | None:
    """Whether it holds, or None if the intervals cannot tell. Raises Undefined."""
    for bits in precisions:
        try:
            if (truth := truth_in(relation, values, Arithmetic(bits))) is not None:
                return truth
        except Imprecise:
            continue
    return None


def evaluate(expression: Expression, values: Values, arithmetic: Arithmetic) -> Value:
    return evaluation.evaluate(expression, values, arithmetic, enclose_long_sum)


def truth_in(relation: Relation, values: Values, arithmetic: Arithmetic) -> bool | None:
    return evaluation.truth_in(relation, values, arithmetic, enclose_long_sum)


def show(value: Value, digits: int = 6) -> str:
    return str(value) if isinstance(value, float) else intervals.show(value, digits)
