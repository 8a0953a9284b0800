"""Bring a notebook's findings, which are computed last, to the top of its page."""

import nbformat
from nbformat import NotebookNode


def with_opening(executed: NotebookNode) -> NotebookNode:
    """A copy in which each output's `opening` follows the first cell. An output that is all opening is moved."""
    page = nbformat.from_dict(executed)
    parts = []
    for cell in (cell for cell in page.cells if cell.cell_type == "code"):
        for output in list(cell.outputs):
            if opening := output.get("metadata", {}).get("opening"):
                parts.append(opening)
                if output.data.get("text/html") == opening:
                    cell.outputs.remove(output)
    if parts:
        shown = nbformat.v4.new_output("display_data", {"text/html": "".join(parts)})
        source = "# The findings, from the cells below."  # a cell with no source is not rendered
        cell = nbformat.v4.new_code_cell(source, outputs=[shown], id="opening", metadata={"tags": ["remove-input"]})
        page.cells.insert(1, cell)
    return page
