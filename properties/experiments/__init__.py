"""`measure`, `run` and `compare`: what learners cost on one problem."""
