"""The gate: everything that a body does in an exact or a symbolic run passes through it.

The user's files are loaded a second time with their literals, operators and calls rewritten. Each operation
then takes an exact form from a list, or raises `Forfeit`. So no rounded number can exist on that side.
"""
