"""The settings, formulas and cases that several statements share. Nothing here declares a claim."""
