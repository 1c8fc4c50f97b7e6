"""Cases, answers and known faults for Median of Level-Set Aggregation."""
