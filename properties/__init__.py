"""The two papers as executable claims: one file per numbered statement."""
