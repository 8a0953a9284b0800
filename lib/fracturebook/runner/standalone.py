"""An executed notebook's prose and outputs as one HTML file that needs nothing else."""

from html import escape

from markdown_it import MarkdownIt
from nbformat import NotebookNode

from fracturebook.runner import appendix
from fracturebook.runner.opening import with_opening
from fracturebook.runner.outputs import for_page

PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; }}
body {{ font: 16px/1.5 system-ui, sans-serif; margin: 0 auto; max-width: 52em; padding: 1em; }}
p, li {{ overflow-wrap: anywhere; }}
</style>
</head>
<body>
{body}
</body>
</html>
"""


def standalone_page(executed: NotebookNode, title: str) -> str:
    """Code, printed progress and warnings are left out."""
    page = with_opening(executed)
    parts = [_drawn(cell) for cell in page.cells]
    if place := appendix.first_folded(page):
        parts.insert(place, appendix.OPEN)
        parts.append(appendix.CLOSE)
    return PAGE.format(title=escape(title), body="\n".join(filter(None, parts)))


def _drawn(cell: NotebookNode) -> str:
    if cell.cell_type == "markdown":
        return MarkdownIt().render(cell.source)
    shown = (output.get("data", {}).get("text/html", "") for output in cell.get("outputs", []))
    return "".join(for_page(content, in_book=False) for content in shown)
