"""Running many claims: worker processes, time limits and the order of work."""
