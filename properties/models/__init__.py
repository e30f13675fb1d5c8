"""How to draw and to evaluate each sort of thing: numbers, sequences, laws and problems."""
