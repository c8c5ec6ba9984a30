<scene version="3.0.0">
<default name="n" value="4"/><path value="."/>
<integrator type="volpath"><integer name="max_depth" value="$n"/></integrator>
<sensor type="thinlens"><float name="fov" value="40"/><float name="aperture_radius" value=".1"/>
<transform name="to_world"><lookat origin="0,1,5" target="0,0,0" up="0,1,0"/></transform>
<film type="hdrfilm"><integer name="crop_width" value="8"/><rfilter type="tent"/></film>
<sampler type="independent"/></sensor>
<texture type="bitmap" id="t"><string name="filename" value="dot.png"/>
<transform name="to_uv"><rotate z="1" angle="30"/><scale value="2"/></transform></texture>
<alias id="t" as="u"/>
<bsdf type="blendbsdf" id="b"><ref name="weight" id="u"/>
<bsdf type="bumpmap"><ref id="t"/><bsdf type="roughplastic"><ref name="alpha" id="t"/></bsdf></bsdf>
<bsdf type="mask"><bsdf type="principled"><float name="sheen" value="1"/></bsdf></bsdf></bsdf>
<shape type="shapegroup" id="g"><shape type="cube"><ref id="b"/></shape></shape>
<shape type="instance"><ref id="g"/></shape>
<shape type="serialized"><string name="filename" value="squares.serialized"/>
<integer name="shape_index" value="1"/><bsdf type="dielectric"><string name="int_ior" value="water"/></bsdf>
<medium type="heterogeneous" name="interior"><volume type="gridvolume" name="sigma_t">
<string name="filename" value="cell.vol"/></volume><phase type="hg"/></medium></shape>
<shape type="disk"><emitter type="area"><spectrum name="radiance" type="regular">
<string name="values" value="1, 2"/></spectrum></emitter></shape>
<emitter type="envmap"><string name="filename" value="runs.hdr"/></emitter>
</scene>
