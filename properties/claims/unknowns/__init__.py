"""Claims about unknown sequences, functions and random variables, and the instances on which they are tried."""
