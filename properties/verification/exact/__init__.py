"""`verify --exact`: walk all the runs of one small case, with their probabilities in fractions."""
