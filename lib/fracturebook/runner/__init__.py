"""Stage notebooks, execute them with papermill and render them with jupyter-book. Knows no statistics."""

from fracturebook.runner.book import Book
from fracturebook.runner.execution import CACHE, execute, execute_changed
from fracturebook.runner.jobs import Job, prepare
from fracturebook.runner.output import replacing
from fracturebook.runner.rendering import render_book, render_page
from fracturebook.runner.standalone import standalone_page

__all__ = [
    "CACHE",
    "Book",
    "Job",
    "execute",
    "execute_changed",
    "prepare",
    "render_book",
    "render_page",
    "replacing",
    "standalone_page",
]
