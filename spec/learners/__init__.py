"""The learners of a finite class, step by step as docs/proofs states them.

Each takes a problem, of which it reads only the masses and the class, and an oracle for the rest.
"""
