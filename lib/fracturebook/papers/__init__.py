"""The audit of each paper: its simulator, repeated experiments, arithmetic checks and claim rules."""
