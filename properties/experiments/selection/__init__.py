"""`select`: choose among trained models on an unlabeled pool, with few labels."""
