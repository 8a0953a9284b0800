"""Stage notebooks, execute them with papermill and render them with jupyter-book. Knows no statistics."""

from fracturebook.runner.book import Book
from fracturebook.runner.cache import CACHE
from fracturebook.runner.dependencies import Dependencies
from fracturebook.runner.execution import execute, execute_changed, with_other_chapters
from fracturebook.runner.jobs import Job, prepare
from fracturebook.runner.rendering import render_book, render_page
from fracturebook.runner.sizes import check_parameters
from fracturebook.runner.standalone import standalone_page

__all__ = [
    "CACHE",
    "Book",
    "Dependencies",
    "Job",
    "check_parameters",
    "execute",
    "execute_changed",
    "prepare",
    "render_book",
    "render_page",
    "standalone_page",
    "with_other_chapters",
]
