import pytest

from fracturebook.errors import InputError
from fracturebook.paths import HOME
from fracturebook.runner.jobs import prepare

IMPORTS = "from fracturebook.parameters import Count, Names, ShareOrDrawn\n"
PLAIN = "size: Count = 1\ndrop: Names = []\nshare: ShareOrDrawn = None\nweight: float = 1\n"
QUOTED = 'size: "Count" = 1\ndrop: "Names" = []\nshare: "ShareOrDrawn" = None\nweight: "float" = 1\n'
CELLS = {
    "plain": IMPORTS + PLAIN,
    "quoted": IMPORTS + QUOTED,
    "postponed": "from __future__ import annotations\n" + IMPORTS + PLAIN,
}


def notebook_with(cell, folder):
    path = folder / "toy.py"
    path.write_text(f'# %% tags=["parameters"]\n{cell}', encoding="utf-8")
    return path


@pytest.fixture(params=CELLS)
def annotated(request, tmp_path):
    return notebook_with(CELLS[request.param], tmp_path)


def test_annotations_declare_parameters_whose_defaults_show_no_type(annotated):
    assert prepare(annotated).values == {"size": 1, "drop": [], "share": None, "weight": 1}


def test_values_take_the_annotated_type_and_not_the_default_s(annotated):
    job = prepare(annotated, overrides={"drop": ["id"], "share": "0.25", "weight": "1.5"})
    assert job.changed == {"drop": ["id"], "share": 0.25, "weight": 1.5}


@pytest.mark.parametrize(("name", "value"), [("size", "0"), ("share", "1.5"), ("weight", "nan")])
def test_a_value_outside_its_type_is_refused(annotated, name, value):
    with pytest.raises(InputError, match=f"Parameter {name} cannot be '{value}'"):
        prepare(annotated, overrides={name: value})


def test_a_parameter_without_an_annotation_takes_its_default_s_type(tmp_path):
    path = notebook_with("size = 1\n_private = 2\n", tmp_path)
    assert prepare(path, overrides={"size": "3"}).values == {"size": 3}


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("size: Cuont = 1", "name 'Cuont' is not defined"),
        ('size: "Cuont" = 1', "name 'Cuont' is not defined"),
        ("size: int", "size of toy has no default"),
    ],
)
def test_a_faulty_declaration_is_named(tmp_path, cell, cause):
    with pytest.raises(InputError, match=cause):
        prepare(notebook_with(cell, tmp_path))


@pytest.mark.parametrize("path", sorted((HOME / "notebooks").glob("*.py")), ids=lambda path: path.stem)
def test_every_notebook_checks_its_seed(path):
    with pytest.raises(InputError, match="Parameter seed cannot be '-1'"):
        prepare(path, overrides={"seed": "-1"})
