<?xml version="1.0"?><!-- Mitsuba 0.6 -->
<scene version="0.6.0">
<include filename="plugins.xml"/>
<shape type="obj"><string name="filename" value="faces.obj"/>
<bsdf type="mixturebsdf"><string name="weights" value=".5 .2"/>
<bsdf type="phong"><srgb name="specularReflectance" value="#804020"/></bsdf>
<bsdf type="coating"><bsdf type="roughconductor"><float name="alphaU" value=".3"/></bsdf></bsdf></bsdf></shape>
<shape type="cylinder"><point name="p1" x="1" y="2" z="3"/><bsdf type="diffuse">
<texture type="scale" name="reflectance"><texture type="gridtexture"/></texture></bsdf></shape>
<shape type="sphere"><subsurface type="dipole"><string name="material" value="marble"/></subsurface>
<animation name="toWorld"><transform time="0"><matrix value="1 0 0 0 1 0 0 0 1"/></transform></animation></shape>
<emitter type="spot"><blackbody name="intensity" temperature="5000K"/></emitter>
<emitter type="point"><spectrum name="intensity" value="400:1, 700:2"/></emitter>
<emitter type="sun"><float name="hour" value="9"/></emitter>
</scene>
