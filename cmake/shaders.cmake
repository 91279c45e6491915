# fenceline_add_shaders(TARGET [NAMESPACE name] [ENTRY name] [DEFINES name[=value]...] [INCLUDE_DIRECTORIES folder...]
#                       [OPTIONS option...] [VULKAN_ONLY] SOURCES file...)
#
# Embeds shaders in TARGET: GLSL (.vert, .frag, .comp) and HLSL (.vert.hlsl, .frag.hlsl, .comp.hlsl), which glslc
# compiles with the OPTIONS, and SPIR-V (.spv). For lit.vert, `#include <lit.vert.hpp>` gives the fenceline::Shader
# `shaders::lit_vert`; for lit.vert.hlsl, <lit.vert.hlsl.hpp> gives `shaders::lit_vert_hlsl`. NAMESPACE replaces `shaders`,
# and becomes a folder before the header's name too, so one file can be built in several ways. ENTRY replaces `main`.
# A file that stages share can test FENCELINE_VERTEX, FENCELINE_FRAGMENT and FENCELINE_COMPUTE.
# If Fenceline was built with SPIRV-Cross, a shader that Metal cannot bind fails the build, unless VULKAN_ONLY is given.
function(fenceline_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "VULKAN_ONLY" "NAMESPACE;ENTRY" "SOURCES;DEFINES;INCLUDE_DIRECTORIES;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "fenceline_add_shaders: what is ${arg_UNPARSED_ARGUMENTS}? List the files after SOURCES")
  endif()
  if(NOT arg_NAMESPACE)
    set(arg_NAMESPACE shaders)
  endif()
  string(REPLACE "::" "_" subfolder "${arg_NAMESPACE}")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_shaders")

  get_property(own_include_dir GLOBAL PROPERTY FENCELINE_SHADER_INCLUDE_DIR)
  # Not optimised: messages give the names that a shader has, and drivers optimise anyway.
  set(options --target-env=vulkan1.2 -Werror)
  foreach(include_dir IN LISTS arg_INCLUDE_DIRECTORIES own_include_dir)
    cmake_path(ABSOLUTE_PATH include_dir)
    list(APPEND options -I "${include_dir}")
  endforeach()
  list(TRANSFORM arg_DEFINES PREPEND -D)
  list(APPEND options ${arg_DEFINES} ${arg_OPTIONS})

  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME name)
    string(MAKE_C_IDENTIFIER "${name}" identifier)
    set(output "${folder}/${subfolder}/${name}")
    set(spirv "${source}")
    if(NOT name MATCHES "\\.spv$")
      set(spirv "${output}.spv")
      fenceline_compile_shader("${source}" "${spirv}" "${arg_ENTRY}" ${options})
    endif()

    set(checker "")
    set(check "")
    if(TARGET fenceline::msl AND NOT arg_VULKAN_ONLY)
      set(checker fenceline::msl)
      set(check COMMAND fenceline::msl "${spirv}" "${name}" ${arg_ENTRY})
    endif()
    add_custom_command(
      OUTPUT "${output}.spirv.inc"
      ${check}
      COMMAND "${CMAKE_COMMAND}" "-DINPUT=${spirv}" "-DOUTPUT=${output}.spirv.inc" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed_spirv.cmake"
      DEPENDS "${spirv}" ${checker}
      COMMENT "Embedding shader ${name}"
      VERBATIM)
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/shader.hpp.in" "${output}.hpp" @ONLY)
    target_sources(${target} PRIVATE "${output}.spirv.inc")
  endforeach()
  target_include_directories(${target} PRIVATE "${folder}/${subfolder}" "${folder}")
endfunction()

# The rule for one file of GLSL or HLSL. The rest of the arguments are for glslc.
function(fenceline_compile_shader source spirv entry)
  cmake_path(GET source FILENAME name)
  if(NOT name MATCHES "\\.(vert|frag|comp)(\\.hlsl)?$")
    message(FATAL_ERROR "fenceline_add_shaders: ${name} must end in .vert, .frag or .comp, one of those and .hlsl, or .spv")
  endif()
  set(stage_vert VERTEX)
  set(stage_frag FRAGMENT)
  set(stage_comp COMPUTE)
  set(language -fshader-stage=${CMAKE_MATCH_1} -DFENCELINE_${stage_${CMAKE_MATCH_1}})
  if(CMAKE_MATCH_2)
    list(APPEND language -x hlsl -fhlsl-iomap -fauto-map-locations)
  endif()
  if(entry)
    list(APPEND language -fentry-point=${entry})
  endif()
  find_program(FENCELINE_GLSLC glslc HINTS "$ENV{VULKAN_SDK}/bin" REQUIRED)
  cmake_path(RELATIVE_PATH spirv BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" OUTPUT_VARIABLE rule)
  add_custom_command(
    OUTPUT "${spirv}"
    COMMAND "${FENCELINE_GLSLC}" ${language} ${ARGN} -MD -MF "${spirv}.d" -MT "${rule}" -o "${spirv}" "${source}"
    COMMAND "${CMAKE_COMMAND}" "-DDEPFILE=${spirv}.d" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/escape_depfile.cmake"
    DEPENDS "${source}"
    DEPFILE "${spirv}.d"
    COMMENT "Compiling shader ${name}"
    VERBATIM)
endfunction()
