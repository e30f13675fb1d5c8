"""The one judge of a run: accuracy, label bounds, lemmas and claims over runs."""
