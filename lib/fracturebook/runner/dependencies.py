"""What a chapter depends on besides its own cells, found by reading its imports."""

import ast
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

from nbformat import NotebookNode

from fracturebook.output.ownership import checksum
from fracturebook.paths import LIBRARY
from fracturebook.runner.book import Book
from fracturebook.runner.cells import code_cells
from fracturebook.runner.jobs import Job

PER_CHAPTER = ("published", "appraisals")  # folders of data/ whose files are named after chapters
# Code with one of these names may use modules, or chapters' data, that it does not spell out.
IMPORTERS = {"import_module", "__import__", "run_module", "run_path", "get_ipython"}
LISTERS = {"glob", "iglob", "rglob", "iterdir", "listdir", "scandir", "walk", "Book", "exec"}


@dataclass
class Mentions:
    """What some code spells out."""

    modules: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)
    readable: bool = True


class Dependencies:
    """The files and packages behind each chapter. Where its code leaves a doubt, a chapter depends on every file."""

    def __init__(self, book: Book, data_sets: Iterable[str], library: Path = LIBRARY) -> None:
        self._library = library
        self._home = book.home
        self._chapters = set(book.chapters)
        self._sources = [file for file in library.rglob("*") if _is_source(file, library)]
        self._audits = set((library / "papers").rglob("*.py"))
        self._data = list((book.home / "data").rglob("*.csv"))
        packages = {f"{package.name} {package.version}" for package in distributions()}
        self._shared = [sorted(packages), sorted(data_sets)]
        self._mentions = cache(self._read)
        self._files_of = cache(self._find)
        self._checksum = cache(checksum)

    def __call__(self, job: Job) -> str:
        """A hash of the job's files, the installed packages and the public data sets at hand."""
        files = [(self._label(file), self._checksum(file)) for file in self.files(job)]
        return hashlib.sha256(repr([sorted(files), self._shared]).encode()).hexdigest()

    def files(self, job: Job) -> set[Path]:
        """The modules that the job imports, however indirectly, the files beside them, and its data."""
        own = _of_notebook(job.notebook)
        modules = self._imported(own)
        everywhere = [own, *map(self._mentions, modules)]
        audits = [own, *map(self._mentions, modules & self._audits)]
        if any(not code.readable or code.names & IMPORTERS for code in everywhere):
            return {*self._sources, *self._data}
        if any(code.names & LISTERS for code in audits):
            return {*self._sources, *self._data}
        folders = {file.parent for file in modules}
        beside = [file for file in self._sources if file.suffix != ".py" and _package_of(file) in folders]
        texts = [*(text for code in everywhere for text in code.texts), *map(str, job.values.values())]
        named = {job.name, *(folder.name for folder in folders), *map(_file_stem, texts)}
        unused = self._chapters - named
        data = [file for file in self._data if file.parent.name not in PER_CHAPTER or file.stem not in unused]
        return {*modules, *beside, *data}

    def _imported(self, start: Mentions) -> set[Path]:
        found: set[Path] = set()
        unread = [start]
        while unread:
            files = {file for module in unread.pop().modules for file in self._files_of(module)}
            unread += map(self._mentions, files - found)
            found |= files
        return found

    def _find(self, module: str) -> list[Path]:
        """The library's files that importing this dotted name runs. Its last part may be a function, or a star."""
        top, *parts = module.split(".")
        if top != self._library.name:
            return []
        place = self._library
        files = [place / "__init__.py"]
        for part in parts:
            if part == "*":
                files += place.rglob("*.py")
            else:
                files += [place / f"{part}.py", place / part / "__init__.py"]
                place /= part
        return [file for file in files if file.is_file()]

    def _read(self, file: Path) -> Mentions:
        return _mentions(file.read_bytes(), file.parent.relative_to(self._library.parent).parts)

    def _label(self, file: Path) -> str:
        """Its place in the project, so that moving the whole project executes nothing."""
        return file.relative_to(self._library if file.is_relative_to(self._library) else self._home).as_posix()


def _of_notebook(notebook: NotebookNode) -> Mentions:
    return _mentions("\n".join(cell.source for cell in code_cells(notebook)), package=())


def _mentions(source: str | bytes, package: tuple[str, ...]) -> Mentions:
    try:
        tree = ast.parse(source)
    except SyntaxError:  # a magic such as %run, or a slip
        return Mentions(readable=False)
    found = Mentions()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found.modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            parents = package[: len(package) + 1 - node.level] if node.level else ()
            found.modules |= {".".join(filter(None, [*parents, node.module, alias.name])) for alias in node.names}
            found.names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.Name):
            found.names.add(node.id)
        elif isinstance(node, ast.Attribute):
            found.names.add(node.attr)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            found.texts.add(node.value)
    return found


def _file_stem(text: str) -> str:
    """The chapter that a text such as "sixth" or "data/published/sixth.csv" would name."""
    return text.replace("\\", "/").rpartition("/")[2].removesuffix(".csv")


def _is_source(file: Path, library: Path) -> bool:
    """Not a wheel's copy of the book, nor what Python or an editor leaves behind."""
    parts = file.relative_to(library).parts
    litter = any(part in ("_home", "__pycache__") or part.startswith(".") or part.endswith("~") for part in parts)
    return not litter and file.is_file()


def _package_of(file: Path) -> Path:
    """The nearest folder above the file that holds code."""
    return next(folder for folder in file.parents if any(folder.glob("*.py")))
