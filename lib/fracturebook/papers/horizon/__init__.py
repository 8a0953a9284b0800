"""Risk at a horizon, tried on simulated people whose true risks are known."""
