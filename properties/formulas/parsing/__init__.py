"""Read LaTeX and typed text: tokens, then one grammar, then formulas. Nothing is executed."""
