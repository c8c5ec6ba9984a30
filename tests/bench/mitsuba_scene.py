"""An exported scene as Mitsuba's, but for its camera and integrator.

What Mitsuba lacks is refused. Where it only comes close, a note says how it differs.
"""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mitsuba_instances import Placement
from mitsuba_materials import Materials, linear_texels
from mitsuba_plugin import Plugin, Record, mi, np, plugin, refuse, rgb, transform

# Half the side of the square that stands for a plane, in distances from the camera to its point.
PLANE_REACH = 1000


def flat_shape(kind: str, center: Any, u: Any, v: Any) -> Plugin:
    return plugin(kind, to_world=transform([u, v, np.cross(u, v)], center))


def point_light(light: Record) -> Plugin:
    intensity = rgb(light["intensity"])
    if light["cos_edge"] < -1:
        return plugin("point", position=light["position"], intensity=intensity)
    refuse(light["cos_core"] - light["cos_edge"] > 1e-6, "a spot's smooth edge")
    frame = mi.Frame3f(mi.Vector3f(*light["direction"]))
    pose = transform(
        [np.ravel(axis) for axis in (frame.s, frame.t, frame.n)], light["position"]
    )
    angle = math.degrees(math.acos(light["cos_edge"]))
    cone = {"cutoff_angle": angle, "beam_width": angle - 1e-3}
    return plugin("spot", to_world=pose, intensity=intensity, **cone)


def rows_to_the_poles(texels: Any) -> Any:
    """Mitsuba's outer rows lie on the poles, and ours half a row in. Doubling them loses nothing."""
    padded = np.concatenate([texels[:1], texels, texels[-1:]])
    rows = np.repeat((padded[:-1] + padded[1:]) / 2, 2, axis=0)[:-1]
    rows[1::2] = texels
    return rows


class Translation:
    def __init__(self, scene: Record, folder: Path) -> None:
        self.scene = scene
        self.folder = folder
        self.notes: set[str] = set()
        self.materials = Materials(scene, folder, self.notes)
        self.parts: dict[str, Plugin] = {}
        self.material_names: dict[str, str] = {}
        self.placements: dict[str, Placement] = {}

    def bsdf(self, index: int) -> Plugin:
        """Materials that are alike become one, so that Mitsuba can merge their meshes."""
        key = repr(self.scene["materials"][index])
        name = self.material_names.setdefault(key, f"material_{index}")
        if name not in self.parts:
            self.parts[name] = self.materials.bsdf(index)
        return plugin("ref", id=name)

    def analytic_shape(self, primitive: Record, is_mirrored: bool) -> Plugin:
        a, b, c = np.array(primitive["vectors"])
        if primitive["kind"] == "sphere":
            return plugin("sphere", center=a.tolist(), radius=float(b[0]))
        if primitive["kind"] == "tube":
            radius = float(np.linalg.norm(c))
            return plugin("cylinder", p0=a.tolist(), p1=b.tolist(), radius=radius)
        if primitive["kind"] == "disk":
            return flat_shape("disk", a, b, -c if is_mirrored else c)
        self.notes.add("its plane is a large square")
        reach = PLANE_REACH * np.linalg.norm(a - self.scene["camera"]["position"])
        return flat_shape(
            "rectangle", a, *(reach * v / np.linalg.norm(v) for v in (b, c))
        )

    def bare_shapes(self, run: Record) -> Iterator[Plugin]:
        if "file" in run:
            file = str(self.folder / run["file"])
            yield plugin("ply", filename=file, face_normals=not run["has_normals"])
        for primitive in run["others"]:
            yield self.analytic_shape(primitive, run["is_mirrored"])

    def check(self, run: Record, surface: Record) -> None:
        refuse(surface["is_hidden"], "a shape hidden from the camera")
        refuse(surface["is_tinted"], "vertex colours")
        refuse(surface["emission"]["texture"] is not None, "a textured emission")
        is_textured = self.materials.is_textured(surface["material"])
        refuse(is_textured and not run["has_uvs"], "a built-in shape's texture space")

    def shapes(self, instance: Record) -> Iterator[tuple[Plugin, Record]]:
        """Each comes with its surface."""
        runs = self.scene["geometries"][instance["geometry"]]["runs"]
        for index, run in enumerate(runs, instance["first_surface"]):
            surface = self.scene["surfaces"][index]
            self.check(run, surface)
            yield from ((shape, surface) for shape in self.bare_shapes(run))

    def add_world(self) -> None:
        for index, (shape, surface) in enumerate(
            self.shapes(self.scene["instances"][0])
        ):
            shape["bsdf"] = self.bsdf(surface["material"])
            if any(surface["emission"]["value"]):
                shape["emitter"] = plugin(
                    "area", radiance=rgb(surface["emission"]["value"])
                )
            self.parts[f"shape_{index}"] = shape

    def add_instances(self) -> None:
        """An instance cannot change materials, so each shape in each material is a group."""
        groups: dict[str, str] = {}
        for instance in self.scene["instances"][1:]:
            pose = transform(zip(*instance["rows"]), instance["translation"])
            for shape, surface in self.shapes(instance):
                refuse(any(surface["emission"]["value"]), "an instance that emits")
                key = repr([shape, self.scene["materials"][surface["material"]]])
                group = groups.setdefault(key, f"group_{len(groups)}")
                if group not in self.parts:
                    shape["bsdf"] = self.materials.bsdf(surface["material"])
                    self.parts[group] = plugin("shapegroup", shape=mi.load_dict(shape))
                name = f"instance_{len(self.placements)}"
                self.parts[name] = plugin(
                    "instance", of=plugin("ref", id=group), to_world=pose
                )
                self.placements[name] = Placement(self.parts[group]["shape"], pose)

    def sky_map(self, light: Record) -> Plugin:
        image = self.scene["textures"][light["texture"]]
        refuse(image["kind"] != "image", f"a sky of {image['kind']}")
        is_moved = image["scale"] != [1, 1] or any(image["offset"])
        refuse(is_moved or image["is_nearest"], "a sky's scale, offset or filter")
        texels = linear_texels(image, self.folder) * np.float32(light["color"])
        # The middle of Mitsuba's map is +Z.
        to_world = transform(np.multiply(light["axes"], [[-1], [1], [-1]]))
        bitmap = mi.Bitmap(np.ascontiguousarray(rows_to_the_poles(texels)))
        return plugin("envmap", bitmap=bitmap, to_world=to_world)

    def distant_light(self, light: Record) -> Plugin:
        if light["kind"] == "map":
            return self.sky_map(light)
        if light["kind"] == "sky":
            return plugin("constant", radiance=rgb(light["color"]))
        refuse(light["versine"] > 0, "a sun with a size")
        direction = [-c for c in light["toward"]]
        return plugin(
            "directional", direction=direction, irradiance=rgb(light["color"])
        )

    def add_lights(self) -> None:
        distant = self.scene["distant_lights"]
        refuse(sum(light["kind"] != "sun" for light in distant) > 1, "a second sky")
        lights = [
            *map(self.distant_light, distant),
            *map(point_light, self.scene["point_lights"]),
        ]
        self.parts |= {f"light_{i}": light for i, light in enumerate(lights)}

    def translate(self) -> Plugin:
        volumes = self.scene["volumes"]
        refuse(self.scene["clamp"] > 0, "a clamp")
        refuse(any(any(v["extinction"]) for v in volumes), "a medium, under `path`")
        refuse(any(v["has_priority"] for v in volumes), "glass with a priority")
        self.add_lights()
        self.add_world()
        self.add_instances()
        return plugin("scene", **self.parts)
