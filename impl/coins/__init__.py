"""A learner's own coins: a numpy Generator whose draws can be tilted and accounted for."""
