"""Property-based search: cases are drawn, the most promising are optimised, and a violation is simplified."""
