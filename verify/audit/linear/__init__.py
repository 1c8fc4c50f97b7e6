"""Cases, answers and known faults for ALO and exact leave-one-out, which take the same arguments."""
