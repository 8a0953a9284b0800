"""The audit of Khushal and Fatima (2025): osteoporosis and fuzzy logic."""
