"""`check`: properties, and the built-in suites that hold impl against spec."""
