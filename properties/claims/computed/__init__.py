"""What the claims over problems, families and runs share: names with a computed value."""
