"""Fold what follows the Markdown cell tagged `appendix`. This is also the Sphinx extension that closes the fold."""

from typing import TYPE_CHECKING, Any

from docutils import nodes
from nbformat import NotebookNode

if TYPE_CHECKING:
    from sphinx.application import Sphinx

OPEN = '<details class="fb-appendix"><summary>Show the appendix</summary>'
CLOSE = "</details>"


def first_folded(notebook: NotebookNode) -> int | None:
    """The place of the first cell in the fold, if there is an appendix."""
    tagged = (place for place, cell in enumerate(notebook.cells, 1) if "appendix" in cell.metadata.get("tags", []))
    return next(tagged, None)


def setup(app: "Sphinx") -> dict[str, Any]:
    app.connect("doctree-resolved", _close_fold)
    return {"parallel_read_safe": True}


def _close_fold(app: "Sphinx", page: nodes.document, name: str) -> None:
    """Later headings start sections of their own, so these are moved into the one in which the fold opens."""
    opening = page.next_node(lambda node: isinstance(node, nodes.raw) and node.astext().strip() == OPEN)
    if opening is None:
        return
    section = opening.parent
    for later in list(section.findall(nodes.section, include_self=False, descend=False, ascend=True)):
        later.parent.remove(later)
        section.append(later)
    section.append(nodes.raw("", CLOSE, format="html"))
