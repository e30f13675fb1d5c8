"""From a claim to a checked proof, its explanation and its file."""
