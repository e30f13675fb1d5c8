"""Where code runs: loading a user's code, worker processes, and Hypothesis."""
