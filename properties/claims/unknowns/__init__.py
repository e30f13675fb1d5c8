"""Claims about unknown sequences, functions and random variables."""
