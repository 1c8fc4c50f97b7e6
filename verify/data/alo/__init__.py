"""Can ALO be trusted on this table?"""
