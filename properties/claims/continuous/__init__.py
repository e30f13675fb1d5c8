"""Claims about thresholds, intervals and the sphere."""
