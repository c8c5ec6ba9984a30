"""Node functions, and the values that they take."""

import inspect
import pickle
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import render

LIGHT = render.source("sun { direction = [-1, -2, -3] } environment { color = 0.2 }")
POSITIONS = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 1], [0, 2, 0]]
FACES = [[0, 1, 2], [0, 2, 3]]
POSE = [[0, 0, 1, 5], [0, 1, 0, 1], [-1, 0, 0, 0], [0, 0, 0, 1]]


@pytest.fixture
def expect_same(rgba):
    def expect(nodes, text):
        expected = rgba([render.source(text), LIGHT])
        assert not np.array_equal(expected, rgba(LIGHT))
        np.testing.assert_array_equal(rgba([nodes, LIGHT]), expected)

    return expect


def describe(program, *type_name):
    return subprocess.check_output([program, "--describe", *type_name], text=True)


def test_every_type_and_property_of_the_table_is_there(program):
    names = [
        line.split()[0] for line in describe(program).split("\n\n")[0].splitlines()
    ]
    assert render.nodes.__all__ == names
    for name in names:
        function = getattr(render, name)
        described = [
            part.splitlines() for part in describe(program, name).split("\n\n")
        ]
        parameters = inspect.signature(function).parameters
        assert [word.rstrip("_") for word in parameters if word != "children"] == [
            lines[0].split()[0] for lines in described[1:]
        ]
        assert all(lines[1].strip() in function.__doc__ for lines in described[1:])
        assert ("children" in parameters) == (name in ("group", "views"))


def strided(array):
    return np.repeat(np.repeat(array, 2, axis=0), 3, axis=1)[::2, ::3]


def unaligned(array):
    return np.frombuffer(b"x" + array.tobytes(), array.dtype, offset=1).reshape(-1, 3)


@pytest.mark.parametrize(
    "form",
    [
        *(lambda rows, t=t: np.array(rows, t) for t in ["i1", "i2", "i4", "i8", ">i4"]),
        *(
            lambda rows, t=t: np.array(rows, t)
            for t in ["f2", "f4", "f8", ">f8", "g", "O"]
        ),
        lambda rows: np.asfortranarray(rows),
        lambda rows: strided(np.array(rows, np.float32)),
        lambda rows: np.array(rows[::-1])[::-1],
        lambda rows: unaligned(np.array(rows)),
        lambda rows: np.ma.array(rows),
        lambda rows: rows,
        lambda rows: tuple(map(tuple, rows)),
        lambda rows: [np.array(row) for row in rows],
        lambda rows: (row for row in rows),
        lambda rows: [[Fraction(number) for number in row] for row in rows],
        lambda rows: memoryview(np.array(rows)),
    ],
)
def test_a_list_may_be_anything_array_like(expect_same, form):
    mesh = render.mesh(positions=form(POSITIONS), faces=form(FACES))
    expect_same(mesh, f"mesh {{ positions = {POSITIONS}; faces = {FACES} }}")


@pytest.mark.parametrize(
    "faces",
    [
        *(np.array(FACES, kind) for kind in ["u1", "u2", "u4", "u8"]),
        [[0, 1, 2, 3], [3, 2, 4]],
        [np.array([0, 1, 2, 3]), (3, 2, 4)],
        np.array([[0, 1, 2, 3], [3, 2, 4]], object),
    ],
)
def test_faces_may_be_unsigned_or_ragged(expect_same, faces):
    text = [[int(index) for index in face] for face in faces]
    mesh = render.mesh(positions=POSITIONS, faces=faces)
    expect_same(mesh, f"mesh {{ positions = {POSITIONS}; faces = {text} }}")


@pytest.mark.parametrize(
    "half", [0.5, np.float16(0.5), np.float32(0.5), np.array(0.5), Fraction(1, 2)]
)
def test_a_number_may_be_any_scalar(expect_same, half):
    node = render.cylinder(from_=(0, -half, 0), radius=half, capped=np.False_, to=None)
    expect_same(node, "cylinder { from = [0, -0.5, 0]; radius = 0.5; capped = false }")


@pytest.mark.parametrize(
    "matrix",
    [
        POSE,
        np.array(POSE)[:3],
        np.ravel(POSE),
        np.array(POSE, np.float32).T.copy().T,
        np.array(POSE[:3] + [[1e-8, 0, -2e-8, 0.99999994]], np.float32),
    ],
)
def test_a_matrix_has_three_rows_or_four_or_is_flat(expect_same, matrix):
    text = f"sphere {{}} camera {{ matrix = {np.ravel(POSE).tolist()} }}"
    expect_same([render.sphere(), render.camera(matrix=matrix)], text)


def test_a_transposed_matrix_is_refused(rgba):
    with pytest.raises(render.SceneError, match="row by row"):
        rgba(render.camera(matrix=np.transpose(POSE)))


def test_children_may_be_shared_and_in_lists(expect_same):
    ball = render.sphere(radius=0.5, center=np.array([[0], [0.25], [0]]))
    copies = (render.instance(of=ball, translate=[x, 0, 0]) for x in (-1, 1))
    expect_same(
        render.group(ball, [copies], rotate=[0, 0, 20]),
        """let ball = sphere { radius = 0.5; center = [0, 0.25, 0] }
        group { rotate = [0, 0, 20]; ball
                for (x in [-1, 1]) { instance { of = ball; translate = [x, 0, 0] } } }""",
    )


def test_textures_take_arithmetic_and_lists(expect_same):
    noise = render.noise(scale=3)
    ramp = render.ramp(
        of=abs(-noise) ** 2 % 1, colors=[0, [1, 0, 0], noise, [noise, 0, 1]]
    )
    color = np.array([1, 0.5, 1]) * (1 - ramp) / 2 + [noise / 4, 0, 0.125]
    expect_same(
        render.sphere(material=render.diffuse(color=color)),
        """let n = noise { scale = 3 }
        let r = ramp { of = pow(abs(-n), 2) % 1; colors = [0, [1, 0, 0], n, [n, 0, 1]] }
        let c = [1, 0.5, 1] * (1 - r) / 2 + [n / 4, 0, 0.125]
        sphere { material = diffuse { color = c } }""",
    )


def test_a_path_names_a_file_and_a_dict_its_materials(expect_same):
    Path("é.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl skin\nf 1 2 3\n")
    expect_same(
        render.mesh(file=Path("é.obj"), materials={"skin": render.diffuse(color=1)}),
        'mesh { file = "é.obj"; materials = [["skin", diffuse { color = 1 }]] }',
    )


@pytest.mark.parametrize("aovs", ["depth", ["depth"], {"depth"}, np.array(["depth"])])
def test_words_may_be_one_or_any_collection(renderer, aovs):
    assert "depth" in renderer.render([render.film(aovs=aovs, size=2), LIGHT])


def test_a_node_outlasts_changes_to_its_array_and_pickling(expect_same):
    center = np.array([0.5, 0, 0])
    ball = render.sphere(center=center, material=render.metal(roughness=0.5))
    center[:] = 9
    text = "sphere { center = [0.5, 0, 0]; material = metal { roughness = 0.5 } }"
    expect_same(pickle.loads(pickle.dumps(ball)), text)


def test_nesting_meets_the_librarys_limit_and_not_pythons(rgba):
    node = render.sphere()
    for _ in range(5000):
        node = render.group(node)
    with pytest.raises(render.SceneError, match="nested past the limit of 4096"):
        rgba(node)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: render.sphere(raduis=1), "did you mean 'radius'"),
        (lambda: render.sphere(1.0), "keyword arguments"),
        (lambda: render.sphere(radius=1j), "'radius': it takes real numbers"),
        (lambda: render.sphere(center=np.ones(3, complex)), "real numbers"),
        (lambda: render.sphere(radius=object()), "cannot take"),
        (lambda: render.sphere(radius={"a": 1}), "cannot take a dict"),
        (lambda: render.sphere(radius=10**400), "too large"),
        (lambda: render.sphere(name="a\0b"), "NUL"),
        (lambda: render.sphere(center=[1, None, 2]), "'center'"),
        (lambda: render.sphere(center=[1, "2", 3]), "'center'"),
        (lambda: render.sphere(matrix=np.eye(3)), r"shape \(3, 3\)"),
        (lambda: render.points(positions=np.ones((2, 2, 3))), r"shape \(2, 2, 3\)"),
        (lambda: render.mesh(faces=[[0, 1, 2], 3]), "all numbers, or all lists"),
        (lambda: render.mesh(materials={"a": 1}), "each with a node"),
        (lambda: render.group(render.include("a.scn")), "only nodes"),
    ],
)
def test_what_cannot_be_passed_fails_at_once(make, words):
    with pytest.raises(render.ArgumentError, match=words):
        make()


@pytest.mark.parametrize(
    ("node", "words"),
    [
        (render.sphere(radius=-1), "'radius' must be at least 0, not -1"),
        (render.sphere(radius="1"), 'must be a number, not the string "1"'),
        (render.sphere(center=[0, np.nan, 0]), "must be finite"),
        (render.group(render.sphere(material=render.sun())), "must be a material"),
        (render.sphere(render.box()), "cannot stand alone inside a sphere"),
        (render.points(positions=np.empty((4, 0))), "an empty list"),
        (render.mesh(positions=POSITIONS, faces=[[0, 1, 5]]), "has the index 5"),
        (render.diffuse(), "cannot stand alone"),
    ],
)
def test_the_library_checks_the_rest_and_the_line_is_given(rgba, node, words):
    with pytest.raises(render.SceneError, match=words) as failure:
        rgba(node)
    assert f"{__file__}:" in str(failure.value)


@pytest.mark.parametrize("properties", [{}, {"file": "missing.png"}])
def test_the_line_is_that_of_the_node_at_fault(rgba, properties):
    line = inspect.currentframe().f_lineno + 1
    image = render.image(**properties)
    with pytest.raises(render.SceneError, match=f"py:{line}: note: the image was made"):
        rgba([render.sun(), render.quad(emission=image)])
