"""Mitsuba's `path`, in a form that its compiled variants can trace for many instances.

The stock one records, for each instance, a call to every shape in the scene, instances included:
40,000 of them never finish. This has the same estimator and is compiled into one kernel in the same
way, but it finds an instance's matrix and shape in tables.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

from mitsuba_plugin import dr, mi, np

# The stock integrator's defaults.
ROULETTE_DEPTH = 5
GREATEST_SURVIVAL = 0.95


@dataclass(frozen=True)
class Placement:
    shape: Any
    to_world: Any


def shape_number(shape: Any) -> Any:
    return dr.reinterpret_array(mi.UInt32, shape)


class ShapeTable:
    """For each of the scene's shapes and instances: which shape it shows, and its matrices."""

    def __init__(self, scene: Any, placements: dict[str, Placement]) -> None:
        numbers = np.array(shape_number(scene.shapes_dr()))
        choices = np.zeros(numbers.max() + 1, np.uint32)
        matrices = np.tile(np.identity(4), (len(choices), 1, 1))
        distinct: dict[Any, int] = {}
        for number, shape in zip(numbers, scene.shapes(), strict=True):
            placement = placements.get(shape.id())
            if placement:
                matrices[number] = np.array(placement.to_world.matrix)
            shown = placement.shape if placement else shape
            choices[number] = distinct.setdefault(shown, len(distinct))
        self.shapes = list(distinct)
        self.choices = mi.UInt32(choices)
        self.to_world = mi.Float(matrices[:, :3].astype(np.float32).ravel())
        self.to_object = mi.Float(
            np.linalg.inv(matrices)[:, :3].astype(np.float32).ravel()
        )

    def interaction(self, ray: Any, hit: Any) -> tuple[Any, Any]:
        """Also gives the choice of shape."""
        valid = hit.is_valid()
        instance = shape_number(hit.instance)
        number = dr.select(instance == 0, shape_number(hit.shape), instance)
        choice = dr.gather(mi.UInt32, self.choices, number, valid)
        to_world, to_object = (
            [dr.gather(mi.Vector4f, table, 3 * number + row, valid) for row in range(3)]
            for table in (self.to_world, self.to_object)
        )
        local = mi.Ray3f(mapped(to_object, ray.o, 1), mapped(to_object, ray.d, 0))
        calls = [
            lambda ray, hit, active, shape=shape: shape.compute_surface_interaction(
                ray, hit, active=active
            )
            for shape in self.shapes
        ]
        si = dr.switch(choice, calls, local, hit, valid)
        si.t = dr.select(valid, si.t, dr.inf)
        si.p = mapped(to_world, si.p, 1)
        si.n = mapped_normal(to_object, si.n)
        si.sh_frame = mi.Frame3f(mapped_normal(to_object, si.sh_frame.n))
        si.wi = dr.select(valid, si.to_local(-ray.d), -ray.d)
        return si, choice

    def scatter(self, choice: Any, *arguments: Any) -> Any:
        calls = [
            partial(shape.bsdf().eval_pdf_sample, mi.BSDFContext())
            for shape in self.shapes
        ]
        return dr.switch(choice, calls, *arguments)


def mapped(rows: list[Any], v: Any, w: int) -> Any:
    return mi.Vector3f(*(dr.dot(row, mi.Vector4f(*v, w)) for row in rows))


def mapped_normal(inverse_rows: list[Any], normal: Any) -> Any:
    return dr.normalize(sum(row.xyz * n for row, n in zip(inverse_rows, normal)))


def power_heuristic(pdf: Any, other: Any) -> Any:
    weight = pdf * pdf / (pdf * pdf + other * other)
    return dr.select(dr.isfinite(weight), weight, 0)


@dataclass
class Path:
    sampler: Any
    ray: Any
    active: Any
    throughput: Any
    radiance: Any
    eta: Any
    depth: Any
    last_point: Any
    last_pdf: Any
    was_delta: Any


def emission(scene: Any, si: Any, path: Path) -> Any:
    seen = mi.DirectionSample3f(scene, si, path.last_point)
    light_pdf = scene.pdf_emitter_direction(path.last_point, seen, ~path.was_delta)
    return seen.emitter.eval(si, path.last_pdf > 0) * power_heuristic(
        path.last_pdf, light_pdf
    )


def play_roulette(path: Path) -> None:
    greatest = dr.max(path.throughput)
    survival = dr.minimum(greatest * path.eta * path.eta, GREATEST_SURVIVAL)
    survival = dr.select(path.depth >= ROULETTE_DEPTH, survival, 1)
    path.active &= (path.sampler.next_1d() < survival) & (greatest > 0)
    path.throughput /= survival


def bounce(scene: Any, table: ShapeTable, max_depth: int, path: Path) -> tuple[Path]:
    si, choice = table.interaction(path.ray, scene.ray_intersect_preliminary(path.ray))
    path.radiance += path.throughput * emission(scene, si, path)
    path.depth += 1
    path.active &= si.is_valid() & (path.depth < max_depth)

    is_lit = path.active & mi.has_flag(si.bsdf().flags(), mi.BSDFFlags.Smooth)
    light, incoming = scene.sample_emitter_direction(
        si, path.sampler.next_2d(), True, is_lit
    )
    draws = path.sampler.next_1d(), path.sampler.next_2d()
    value, pdf, sample, weight = table.scatter(
        choice, si, si.to_local(light.d), *draws, path.active
    )
    share = dr.select(light.delta, 1, power_heuristic(light.pdf, pdf))
    direct = path.throughput * value * incoming * share
    path.radiance += dr.select(is_lit & (light.pdf != 0), direct, 0)

    path.ray = si.spawn_ray(si.to_world(sample.wo))
    path.throughput *= weight
    path.eta *= sample.eta
    path.last_point = mi.Interaction3f(si)
    path.last_pdf = sample.pdf
    path.was_delta = mi.has_flag(sample.sampled_type, mi.BSDFFlags.Delta)
    play_roulette(path)
    return (path,)


def tabled_path_integrator(
    scene: Any, placements: dict[str, Placement], max_depth: int
) -> Any:
    table = ShapeTable(scene, placements)

    # Mitsuba's classes exist only once a variant is set, so this one cannot be at the top.
    class TabledPath(mi.SamplingIntegrator):  # type: ignore[misc]
        def sample(self, scene: Any, sampler: Any, ray: Any, *_: Any) -> Any:
            start = Path(
                sampler=sampler,
                ray=mi.Ray3f(ray),
                active=mi.Bool(True),
                throughput=mi.Color3f(1),
                radiance=mi.Color3f(0),
                eta=mi.Float(1),
                depth=mi.UInt32(0),
                last_point=dr.zeros(mi.Interaction3f),
                last_pdf=mi.Float(1),
                was_delta=mi.Bool(True),
            )
            (end,) = dr.while_loop(
                (start,),
                lambda path: path.active,
                lambda path: bounce(scene, table, max_depth, path),
            )
            return end.radiance, mi.Bool(True), []

    return TabledPath(mi.Properties())
