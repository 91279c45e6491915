# SPIRV-Cross has a package for each of its static libraries, and they do not find one another.
foreach(part IN ITEMS core glsl hlsl msl cpp reflect c)
  find_package(spirv_cross_${part} CONFIG QUIET GLOBAL)
endforeach()
