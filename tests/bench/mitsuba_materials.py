"""Exported materials and textures as Mitsuba's plugins."""

from pathlib import Path
from typing import Any

from mitsuba_plugin import Plugin, Record, mi, np, plugin, refuse, rgb, transform


def stored_texels(image: Record, folder: Path) -> Any:
    """Three channels or the chosen one, with the top row first."""
    texels = np.fromfile(folder / image["file"], image["texel_kind"])
    texels = texels.reshape(image["height"], image["width"], 4)
    return (
        texels[..., :3] if image["channel"] is None else texels[..., [image["channel"]]]
    )


def linear_texels(image: Record, folder: Path) -> Any:
    texels = stored_texels(image, folder)
    if texels.dtype != np.float32:
        texels = texels / np.float32(np.iinfo(texels.dtype).max)
    if image["is_srgb"]:
        curve = ((texels + 0.055) / 1.055) ** 2.4
        return np.where(texels <= 0.04045, texels / 12.92, curve)
    return texels


def uv_transform(scale: Any, offset: Any) -> Any:
    return transform(np.diag([*scale, 1]), [*offset, 0])


def microfacets(kind: str, material: Record, **properties: object) -> Plugin:
    refuse(material["roughness"]["texture"] is not None, "a textured roughness")
    alpha = material["roughness"]["value"][0] ** 2
    if alpha == 0:
        return plugin(kind, **properties)
    return plugin("rough" + kind, distribution="ggx", alpha=alpha, **properties)


class Materials:
    def __init__(self, scene: Record, folder: Path, notes: set[str]) -> None:
        self.scene = scene
        self.folder = folder
        self.notes = notes

    def is_textured(self, index: int) -> bool:
        material = self.scene["materials"][index]
        if material["kind"] == "mix" and any(
            self.is_textured(material[p]) for p in "ab"
        ):
            return True
        return any(
            material[k]["texture"] is not None for k in ("color", "opacity", "amount")
        )

    def bitmap(self, image: Record, factor: Any, channels: int) -> Plugin:
        refuse(image["cutoff"] > 0, "an alpha cutoff")
        refuse(image["clamps_u"] != image["clamps_v"], "an image clamped one way")
        refuse(image["mirrors_u"] != image["mirrors_v"], "an image mirrored one way")
        refuse(image["is_rotated"], "a rotated image")
        refuse(image["uv_set"] > 0, "a second set of texture coordinates")
        # Bytes are the quickest to look up, so they stay bytes where they can.
        stays_bytes = image["texel_kind"] == "uint8" and all(f == 1 for f in factor)
        if stays_bytes:
            texels = stored_texels(image, self.folder)
        else:
            texels = linear_texels(image, self.folder) * np.float32(factor)
        # Mitsuba's v runs down an image.
        bitmap = mi.Bitmap(np.ascontiguousarray(texels[::-1, :, :channels]))
        bitmap.set_srgb_gamma(stays_bytes and image["is_srgb"])
        wrap = "clamp" if image["clamps_u"] else "repeat"
        return plugin(
            "bitmap",
            bitmap=bitmap,
            raw=not bitmap.srgb_gamma(),
            to_uv=uv_transform(image["scale"], image["offset"]),
            wrap_mode="mirror" if image["mirrors_u"] else wrap,
            filter_type="nearest" if image["is_nearest"] else "bilinear",
        )

    def paint(self, paint: Record, channels: int = 3, times: Any = 1) -> Plugin | float:
        value = np.multiply(paint["value"], times)
        if paint["texture"] is None:
            return rgb(value) if channels == 3 else float(value[0])
        texture = self.scene["textures"][paint["texture"]]
        if texture["kind"] == "image":
            return self.bitmap(texture, value, channels)
        refuse(texture["kind"] != "checker", f"the {texture['kind']} texture")
        a, b = (self.paint(texture[part], channels, value) for part in "ab")
        # Mitsuba has two squares to a unit.
        to_uv = uv_transform(np.divide(texture["scale"], 2), (0, 0))
        return plugin("checkerboard", color0=a, color1=b, to_uv=to_uv)

    def opaque(self, material: Record) -> Plugin:
        kind, color = material["kind"], self.paint(material["color"])
        if kind == "diffuse":
            return plugin("diffuse", reflectance=color)
        if kind == "plastic":
            # `nonlinear` is the deepening of the colour by bounces inside the coat.
            base = {"diffuse_reflectance": color, "nonlinear": True}
            return microfacets(
                kind, material, int_ior=material["ior"], ext_ior=1.0, **base
            )
        refuse(kind != "metal", f"the {kind} material")
        if material["has_exact_fresnel"]:
            eta, k = rgb(material["eta"]), rgb(material["k"])
            return microfacets("conductor", material, eta=eta, k=k)
        # Of Mitsuba's materials, only this has Schlick's rule.
        roughness = self.paint(material["roughness"], channels=1)
        return plugin("principled", base_color=color, metallic=1.0, roughness=roughness)

    def glass(self, material: Record) -> Plugin:
        refuse(material["is_thin"], "thin glass that shadow rays cross")
        indices = {"int_ior": material["ior"], "ext_ior": 1.0}
        tint = self.paint(material["color"])
        return microfacets(
            "dielectric", material, specular_transmittance=tint, **indices
        )

    def uncut(self, material: Record) -> Plugin:
        refuse(material["has_bump_or_normal_map"], "a bump or normal map")
        if material["kind"] == "glass":
            return self.glass(material)
        if material["kind"] == "mix":
            a, b = (self.bsdf(material[part]) for part in "ab")
            weight = self.paint(material["amount"], channels=1)
            return plugin("blendbsdf", a=a, b=b, weight=weight)
        return plugin("twosided", bsdf=self.opaque(material))

    def bsdf(self, index: int) -> Plugin:
        material = self.scene["materials"][index]
        opacity = self.paint(material["opacity"], channels=1)
        if opacity == 1:
            return self.uncut(material)
        self.notes.add("its cut-outs cost a bounce and stop shadow rays")
        return plugin("mask", bsdf=self.uncut(material), opacity=opacity)
