"""The audit of Chu et al. (2023), on fractures in diabetes."""
