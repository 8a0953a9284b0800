"""The audit of the matched case-control study of hip fracture: a neural network against conditional regression."""
