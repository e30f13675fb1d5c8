"""Try every display of a paper that has no mark, with what the text around it says."""
