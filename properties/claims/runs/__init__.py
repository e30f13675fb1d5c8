"""Claims about the runs of a learner."""
