"""The ALO-CV paper, filed by statement. `support` holds what several statements share."""
