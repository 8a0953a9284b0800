"""Write results where the user sends them: whole or not at all, out of git, and never over a file of theirs."""

from fracturebook.output.folder import replacing, write_one

__all__ = ["replacing", "write_one"]
