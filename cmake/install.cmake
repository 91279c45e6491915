# The relocatable package. Each library installs itself; see fenceline_library.
include(CMakePackageConfigHelpers)

write_basic_package_version_file(fenceline-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/fenceline-config-version.cmake" cmake/fenceline-config.cmake cmake/shaders.cmake
              cmake/embed_spirv.cmake cmake/escape_depfile.cmake cmake/shader.hpp.in cmake/spirv_cross.cmake
              engine/render/shaders/fenceline.glsl
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/fenceline")
install(FILES LICENSE README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

# The viewer takes its shared libraries along, apart from the system's own. The Vulkan driver is always the user's.
if(TARGET engine_viewer)
  set(bundle "${CMAKE_INSTALL_LIBDIR}/fenceline")
  file(RELATIVE_PATH bundle_from_viewer "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/fenceline")
  install(TARGETS engine_viewer RUNTIME_DEPENDENCY_SET viewer_libraries)
  # conda-forge's Dear ImGui links an SDL2 that opens SDL3 as it starts, which no scan of dependencies can see.
  find_package(SDL3 CONFIG QUIET PATHS "$ENV{CONDA_PREFIX}" NO_DEFAULT_PATH)
  if(TARGET SDL3::SDL3-shared)
    install(IMPORTED_RUNTIME_ARTIFACTS SDL3::SDL3-shared RUNTIME_DEPENDENCY_SET viewer_libraries LIBRARY DESTINATION "${bundle}")
  endif()
  install(RUNTIME_DEPENDENCY_SET viewer_libraries
          PRE_EXCLUDE_REGEXES "^(api|ext)-ms-" "^(ld-linux.*|lib(c|m|dl|rt|pthread))\\.so"
          POST_EXCLUDE_REGEXES "^/(usr/)?lib" "^/System/" "[Ss]ystem32"
          LIBRARY DESTINATION "${bundle}")
  if(APPLE)
    set_target_properties(engine_viewer PROPERTIES INSTALL_RPATH "@loader_path/${bundle_from_viewer}")
  elseif(UNIX)
    # Set outright, since a conda compiler adds its own prefix behind CMake's back.
    set_target_properties(engine_viewer PROPERTIES INSTALL_RPATH "$ORIGIN/${bundle_from_viewer}")
    install(CODE "file(RPATH_SET FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_BINDIR}/engine_viewer\"
                  NEW_RPATH \"\\\$ORIGIN/${bundle_from_viewer}\")")
  endif()
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
include(CPack)
