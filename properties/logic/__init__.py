"""Terms with sorts and binders, the table of symbols, and the explicit text form."""
