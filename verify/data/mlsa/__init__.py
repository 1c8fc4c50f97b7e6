"""Does the MLSA bound say anything on this table?"""
