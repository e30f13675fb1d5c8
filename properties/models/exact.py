"""Evaluate a formula rigorously. Every witness is confirmed here."""

from properties.logic import intervals
from properties.logic.intervals import Arithmetic, Imprecise
from properties.logic.terms import Call, Term
from properties.models import evaluation
from properties.models.evaluation import PRECISIONS, Value, Values, rational
from properties.models.extremes import enclose_extreme_term, enclose_supremum
from properties.models.integrals import enclose_integral
from properties.models.long_sums import enclose_long_sum
from properties.models.series import enclose_limit

__all__ = ["PRECISIONS", "Value", "Values", "decide", "enclose", "evaluate", "rational", "show"]

_BINDERS: dict[str, evaluation.Hard] = {
    "sum": enclose_long_sum,
    "integral": enclose_integral,
    "limit": enclose_limit,
    "sup": enclose_supremum,
    **dict.fromkeys(("maximum", "minimum"), enclose_extreme_term),
}


def enclose(expression: Term, values: Values, bits: int = PRECISIONS[0]) -> Value:
    """The exact value, or an interval around it. Raises Undefined or Imprecise."""
    return evaluate(expression, values, Arithmetic(bits))


def decide(relation: Term, values: Values, precisions: tuple[int, ...] = PRECISIONS) -> bool | None:
    """Whether it holds, or None if the intervals cannot tell. Raises Undefined."""
    for bits in precisions:
        try:
            if (truth := truth_in(relation, values, Arithmetic(bits))) is not None:
                return truth
        except Imprecise:
            continue
    return None


def evaluate(expression: Term, values: Values, arithmetic: Arithmetic) -> Value:
    return evaluation.evaluate(expression, values, arithmetic, _enclose_binder)


def truth_in(relation: Term, values: Values, arithmetic: Arithmetic) -> bool | None:
    return evaluation.truth_in(relation, values, arithmetic, _enclose_binder)


def _enclose_binder(whole: Call, values: Values, arithmetic: Arithmetic) -> Value:
    if whole.function not in _BINDERS:
        raise Imprecise
    return _BINDERS[whole.function](whole, values, arithmetic)


def show(value: Value, digits: int = 6) -> str:
    return str(value) if isinstance(value, float) else intervals.show(value, digits)
