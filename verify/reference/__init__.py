"""MLSA and ALO-CV themselves. Nothing here imports the rest of the harness."""
