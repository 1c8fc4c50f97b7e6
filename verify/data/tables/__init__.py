"""Files as people save them, turned into named columns."""
