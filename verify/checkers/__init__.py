"""The ways of attacking a claim."""
