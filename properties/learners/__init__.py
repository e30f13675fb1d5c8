"""A learner as a value: finding one by name, adapting a library's, and judging its transcript."""
