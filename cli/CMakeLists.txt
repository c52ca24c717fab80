find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS *.cpp)
add_executable(manyview_cli ${cli_sources})
manyview_compile_by_folder(manyview_cli)
set_target_properties(manyview_cli PROPERTIES OUTPUT_NAME manyview)
target_include_directories(manyview_cli PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(manyview_cli SYSTEM PRIVATE ${FAST_FLOAT_INCLUDE_DIR})
target_link_libraries(manyview_cli PRIVATE manyview::io CLI11::CLI11 fmt::fmt)
# Parsing the arguments takes no time to run, and much to optimise.
set_source_files_properties(arguments/parser.cpp PROPERTIES COMPILE_OPTIONS -O1)
# Makes the arguments UTF-8.
if(MSVC)
  target_sources(manyview_cli PRIVATE windows/utf8.manifest)
elseif(WIN32)
  enable_language(RC)
  target_sources(manyview_cli PRIVATE windows/manifest.rc)
endif()
