"""Running other people's code, and reading what it says."""
