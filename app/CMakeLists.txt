add_subdirectory(cli)

find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets DBus Svg PrintSupport LinguistTools)
find_package(QCustomPlotQt6 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.h)
list(FILTER sources EXCLUDE REGEX "^(cli/|main\\.cpp)")
add_library(lamella_window STATIC ${sources})
set_target_properties(lamella_window PROPERTIES AUTOMOC ON)
target_include_directories(lamella_window PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(lamella_window PUBLIC QCUSTOMPLOT_USE_LIBRARY)
target_link_libraries(lamella_window PUBLIC
    lamella_analysis lamella_conversation lamella_session lamella_hub Qt6::Widgets Qt6::DBus Qt6::Svg
    QCustomPlotQt6::QCustomPlotQt6)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(lamella_window icons PREFIX / BASE ${resources} FILES ${icons})

file(GLOB translations CONFIGURE_DEPENDS ${resources}/translations/*.ts)
qt_add_translation(compiled_translations ${translations} OPTIONS -silent)
qt_add_resources(lamella_window translations
    PREFIX /translations BASE ${CMAKE_CURRENT_BINARY_DIR} FILES ${compiled_translations})

# lupdate gets no path to core's headers: it takes a class that it cannot find, Core, by its name alone.
file(GLOB_RECURSE core_sources ${PROJECT_SOURCE_DIR}/core/*.cpp ${PROJECT_SOURCE_DIR}/core/*.h)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE window_sources)
string(JOIN "\n" listed -I${CMAKE_CURRENT_SOURCE_DIR} ${window_sources} ${core_sources})
file(WRITE ${PROJECT_BINARY_DIR}/translated_sources.txt "${listed}\n")
set(LAMELLA_LUPDATE $<TARGET_FILE:Qt6::lupdate> @${PROJECT_BINARY_DIR}/translated_sources.txt
    -tr-function-alias tr+=trLater -locations none -no-obsolete CACHE INTERNAL "")
add_custom_target(translations COMMAND ${LAMELLA_LUPDATE} -ts ${translations} VERBATIM)

add_executable(lamella main.cpp)
target_link_libraries(lamella PRIVATE lamella_window)
target_compile_definitions(lamella PRIVATE LAMELLA_VERSION="${PROJECT_VERSION}")
install(TARGETS lamella)
