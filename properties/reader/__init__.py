"""Read LaTeX, typed text and drafts into terms. Nothing is executed, and nothing is proved."""
