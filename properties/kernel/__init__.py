"""The rules of proof. Nothing else in `audit` can make a theorem."""
