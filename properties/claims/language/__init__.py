"""From a claim's texts to what it asserts: declarations, definitions, and hidden constants."""
