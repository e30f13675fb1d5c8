"""Hypothesis strategies for exact problems and parameters, for properties of your own."""

from properties.problems.strategies import deltas, epsilons, error_guarantees, problems, seeds

__all__ = ["deltas", "epsilons", "error_guarantees", "problems", "seeds"]
