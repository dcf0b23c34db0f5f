add_subdirectory(cli)

find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg PrintSupport)
find_package(QCustomPlotQt6 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.h)
list(FILTER sources EXCLUDE REGEX "^(cli/|main\\.cpp)")
add_library(lamella_window STATIC ${sources})
set_target_properties(lamella_window PROPERTIES AUTOMOC ON)
target_include_directories(lamella_window PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(lamella_window PUBLIC QCUSTOMPLOT_USE_LIBRARY)
target_link_libraries(lamella_window PUBLIC
    lamella_analysis lamella_conversation lamella_session lamella_hub Qt6::Widgets Qt6::Svg QCustomPlotQt6::QCustomPlotQt6)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(lamella_window icons PREFIX / BASE ${resources} FILES ${icons})

add_executable(lamella main.cpp)
target_link_libraries(lamella PRIVATE lamella_window)
target_compile_definitions(lamella PRIVATE LAMELLA_VERSION="${PROJECT_VERSION}")
install(TARGETS lamella)
