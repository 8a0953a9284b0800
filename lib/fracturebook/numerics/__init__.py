"""Solvers and folds, which the metrics and the models share. Arrays in, arrays out."""
