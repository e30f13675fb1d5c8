"""Choose among models on a finite pool, asking about each row at most once.

docs/proofs/selection.md proves the guarantee.
"""
