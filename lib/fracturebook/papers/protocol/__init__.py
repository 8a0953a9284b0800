"""The fair test, and the tests that papers use, tried on simulated worlds where the truth is known."""
