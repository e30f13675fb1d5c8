"""What every layer shares: verdicts, comparisons, witnesses, errors, seeds and tolerances."""
