"""Read a LaTeX draft as TeX does, and find its displays and what its prose says of them."""
