"""Where the library and the book's sources are."""

from pathlib import Path

LIBRARY = Path(__file__).resolve().parent
# A wheel carries the sources inside the package; a checkout has them beside lib/.
HOME = LIBRARY / "_home" if (LIBRARY / "_home").is_dir() else LIBRARY.parents[1]
