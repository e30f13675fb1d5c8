"""What helps an author after the verdict on a claim over numbers."""
