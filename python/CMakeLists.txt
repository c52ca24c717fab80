find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)
add_compile_options($<$<NOT:$<BOOL:${MSVC}>>:-Wno-shadow>) # nanobind's own sources are compiled here too

file(GLOB binding_sources CONFIGURE_DEPENDS binding/*.cpp)
# From Python 3.12 on, one wheel serves every version.
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS ${binding_sources})
manyview_compile_by_folder(_core)
target_link_libraries(_core PRIVATE manyview::io)
# Another extension in the process may hold its own Eigen, fmt or hnswlib.
target_link_options(_core PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

if(SKBUILD)
  install(TARGETS _core DESTINATION manyview COMPONENT wheel)
  install(TARGETS manyview_cli DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
  file(GLOB notices ${VCPKG_INSTALLED_DIR}/${VCPKG_TARGET_TRIPLET}/share/*/copyright)
  foreach(notice IN LISTS notices)
    string(REGEX REPLACE ".*/([^/]+)/copyright" "\\1.txt" name ${notice})
    install(FILES ${notice} DESTINATION ${SKBUILD_METADATA_DIR}/licenses/bundled RENAME ${name} COMPONENT wheel)
  endforeach()
else()
  # Beside the sources, so that PYTHONPATH=python imports the checkout.
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/manyview)
endif()
