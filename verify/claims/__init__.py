"""What a claim, a relation, a result and a certificate are."""
