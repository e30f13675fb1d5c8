"""Claims that hold with probability 1 − δ: search, confirm on fresh seeds, shrink."""
