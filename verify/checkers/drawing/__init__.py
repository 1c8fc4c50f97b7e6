"""Drawing cases from Hypothesis's strategies in a way that an optimiser can steer."""
