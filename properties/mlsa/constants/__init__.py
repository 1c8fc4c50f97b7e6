"""The scalar steps and the constants of the MLSA paper, decided for every value of their variables."""
