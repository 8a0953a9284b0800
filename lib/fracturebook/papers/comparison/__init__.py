"""The report that `compare` writes on a user's cohort, and the files beside it."""
