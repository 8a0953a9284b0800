"""Tell a notebook's code, which decides its outputs, from its prose and comments, which do not."""

import ast
import io
import tokenize

import nbformat
from nbformat import NotebookNode

INJECTED = "injected-parameters"
DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """The author's cells that a kernel is sent. papermill adds one more, with the parameters."""
    return [cell for cell in notebook.cells if is_authors_code(cell)]


def is_authors_code(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(cell.source.strip()) and INJECTED not in cell.metadata.get("tags", [])


def code_of(cell: NotebookNode) -> str:
    """The cell's code, less its comments and spacing where they cannot reach an output."""
    source = cell.source.strip()
    try:
        tree = ast.parse(source)
    except SyntaxError:  # in a magic, a hash may be no comment
        return source
    if any(isinstance(node, DEFINITIONS) for node in ast.walk(tree)):  # an exercise shows its solution's source
        return source
    tokens = tokenize.generate_tokens(io.StringIO(source + "\n").readline)
    words = [token.string for token in tokens if token.type not in (tokenize.COMMENT, tokenize.NL)]
    # The tree has the spacing that f"{x = }" prints, and the words have the semicolon that hides an output.
    return repr([ast.dump(tree), words])


def with_outputs(current: NotebookNode, executed: NotebookNode) -> NotebookNode:
    """A copy of the current notebook, with the outputs of an execution of the same code."""
    merged = nbformat.from_dict(current)
    merged.metadata = {**executed.metadata, **merged.metadata}
    merged.cells = [cell for cell in merged.cells if INJECTED not in cell.metadata.get("tags", [])]
    for cell, kept in zip(code_cells(merged), code_cells(executed), strict=True):
        cell.outputs = kept.outputs
        cell.execution_count = kept.execution_count
    after = next(place for place, cell in enumerate(merged.cells, 1) if "parameters" in cell.metadata.get("tags", []))
    merged.cells[after:after] = [cell for cell in executed.cells if INJECTED in cell.metadata.get("tags", [])]
    return merged
