"""Results of this project. They are not in the paper."""
