"""A notebook with its checked parameters. papermill itself only warns about a wrong name, and checks no type."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, get_type_hints

from nbformat import NotebookNode
from pydantic import ConfigDict, TypeAdapter, ValidationError

from fracturebook.errors import InputError, unknown_name
from fracturebook.runner.pairs import clean_copy, read_pair


@dataclass(frozen=True)
class Job:
    name: str
    notebook: NotebookNode
    values: dict[str, Any]
    changed: dict[str, Any]  # the values that differ from the profile's


def prepare(path: Path, profile: str | None = None, overrides: Mapping[str, Any] | None = None) -> Job:
    """Settle each parameter: the notebook's default, then its profile's value, then the user's."""
    notebook = clean_copy(read_pair(path))
    types, defaults = declared(notebook, path.stem)
    overrides = overrides or {}
    if "profile" in overrides:
        raise InputError("The profile is a set of parameters. Choose it with --profile, not with -p.")

    def checked(values: Mapping[str, Any]) -> dict[str, Any]:
        return {name: convert(name, value, types) for name, value in values.items()}

    chosen = {"profile": profile, **notebook.metadata.get("profiles", {}).get(profile, {})} if profile else {}
    usual = checked(defaults | chosen)
    values = usual | checked(overrides)
    return Job(path.stem, notebook, values, {name: value for name, value in values.items() if value != usual[name]})


def declared(notebook: NotebookNode, name: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The types and defaults in the cell tagged `parameters`."""
    cells = [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
    if not cells:
        raise InputError(f"{name} has no cell tagged `parameters`. Tag the cell that sets them.")
    module = ModuleType(name)
    scope = vars(module)
    try:
        exec(compile(cells[0].source, name, "exec"), scope)
        # Annotations may be quoted, and from Python 3.14 are evaluated only on request.
        annotated = get_type_hints(module, include_extras=True)
    except Exception as error:
        raise InputError(f"The parameters cell of {name} fails ({error}). Write `name: type = value` lines.") from None
    plain = {key: type(scope[key]) for key in scope if key[0] != "_" and isinstance(scope[key], int | float | str)}
    for key in annotated:
        if key not in scope:
            raise InputError(f"Parameter {key} of {name} has no default. Write `{key}: type = value`.")
    types = plain | annotated
    return types, {key: scope[key] for key in types}


def convert(name: str, value: Any, types: Mapping[str, Any], strict: bool = False) -> Any:
    """The value as its parameter's type. Text from a command line is converted, unless `strict`."""
    if name not in types:
        raise unknown_name("parameter", name, types)
    try:
        return TypeAdapter(types[name], config=ConfigDict(allow_inf_nan=False)).validate_python(value, strict=strict)
    except ValidationError as error:
        raise InputError(f"Parameter {name} cannot be {value!r}. {error.errors()[0]['msg']}.") from None
