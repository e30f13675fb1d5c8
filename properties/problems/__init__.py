"""Problems: reading them, their families and noise models, generating and shrinking them."""
