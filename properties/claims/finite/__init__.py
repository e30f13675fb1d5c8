"""Claims about every finite problem."""
