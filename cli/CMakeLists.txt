find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB cli_sources CONFIGURE_DEPENDS *.cpp)
add_executable(manyview_cli ${cli_sources})
set_target_properties(manyview_cli PROPERTIES OUTPUT_NAME manyview)
target_link_libraries(manyview_cli PRIVATE manyview_io manyview_report
  CLI11::CLI11 nlohmann_json::nlohmann_json)
# Parsing the arguments takes no time to run, and much to optimise.
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS -O1)
