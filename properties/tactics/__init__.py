"""The search for proofs. It is not trusted: all that it can do is call the rules of the kernel."""
