# An evaluation for people to read: its findings, its tables, and one HTML page of them.
file(GLOB report_sources CONFIGURE_DEPENDS *.cpp)
add_library(manyview_report STATIC ${report_sources})
target_link_libraries(manyview_report PUBLIC manyview_internal)
