"""Claims about random quantities, attacked by simulation within a false-alarm budget."""
