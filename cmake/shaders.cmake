# fenceline_add_shaders(TARGET [NAMESPACE name] [VULKAN_ONLY] SOURCES file...)
#
# Compiles GLSL files (.vert, .frag, .comp) and embeds them in TARGET. For lit.vert, `#include <lit.vert.hpp>` gives
# the fenceline::Shader `shaders::lit_vert`; NAMESPACE replaces `shaders`. It holds SPIR-V, and also MSL if Fenceline
# was built with SPIRV-Cross. A shader that Metal cannot bind then fails the build, unless VULKAN_ONLY is given.
function(fenceline_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "VULKAN_ONLY" "NAMESPACE" "SOURCES")
  if(NOT arg_NAMESPACE)
    set(arg_NAMESPACE shaders)
  endif()
  find_program(FENCELINE_GLSLC glslc HINTS "$ENV{VULKAN_SDK}/bin" REQUIRED)
  get_property(include_dir GLOBAL PROPERTY FENCELINE_SHADER_INCLUDE_DIR)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_shaders")
  set(stage.vert VERTEX)
  set(stage.frag FRAGMENT)
  set(stage.comp COMPUTE)

  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME name)
    cmake_path(GET source EXTENSION LAST_ONLY extension)
    if(NOT DEFINED stage${extension})
      message(FATAL_ERROR "fenceline_add_shaders: ${name} must end in .vert, .frag or .comp")
    endif()
    string(MAKE_C_IDENTIFIER "${name}" identifier)
    set(output "${folder}/${name}")

    # Not optimised: the engine reads layouts from all that a shader declares, and drivers optimise anyway.
    set(compile "${FENCELINE_GLSLC}" --target-env=vulkan1.2 -Werror -DFENCELINE_${stage${extension}} -I "${include_dir}")
    add_custom_command(
      OUTPUT "${output}.spirv.inc"
      COMMAND ${compile} -mfmt=num -MD -MF "${output}.d" -MT "${target}_shaders/${name}.spirv.inc" -o "${output}.spirv.inc" "${source}"
      COMMAND "${CMAKE_COMMAND}" "-DDEPFILE=${output}.d" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/escape_depfile.cmake"
      DEPENDS "${source}"
      DEPFILE "${output}.d"
      COMMENT "Compiling shader ${name}"
      VERBATIM)

    if(TARGET fenceline::msl AND NOT arg_VULKAN_ONLY)
      add_custom_command(
        OUTPUT "${output}.msl.inc"
        BYPRODUCTS "${output}.metal.spv"
        COMMAND ${compile} -DFENCELINE_METAL -o "${output}.metal.spv" "${source}"
        COMMAND fenceline::msl "${output}.metal.spv" "${name}" ${identifier} "${output}.msl.inc"
        DEPENDS "${output}.spirv.inc" fenceline::msl # the SPIR-V stands for the source and all that it includes
        COMMENT "Translating shader ${name} to MSL"
        VERBATIM)
      target_sources(${target} PRIVATE "${output}.msl.inc")
      set(msl_definition "#include \"${name}.msl.inc\"")
    else()
      set(msl_definition "inline constexpr ::fenceline::Msl ${identifier}_msl{};")
    endif()
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/shader.hpp.in" "${output}.hpp" @ONLY)
    target_sources(${target} PRIVATE "${output}.spirv.inc")
  endforeach()
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
