"""The settings, formulas and cases that several results share."""
