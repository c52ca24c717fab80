# A project of its own, built against the installed package: see docs/cpp.md.
cmake_minimum_required(VERSION 3.22)
project(manyview_examples LANGUAGES CXX)

find_package(manyview 0.1 REQUIRED)

foreach(program simulate monitor)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE manyview::manyview)
endforeach()
