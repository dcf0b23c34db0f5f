# One folder is one library. Its headers are reachable only through a link to that folder, so an include that
# points the wrong way does not compile.
function(lamella_library name)
    cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    set(headers ${PROJECT_BINARY_DIR}/include/lamella_${name})
    file(MAKE_DIRECTORY ${headers})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${name} SYMBOLIC)
    add_library(lamella_${name} STATIC ${sources})
    target_include_directories(lamella_${name} PUBLIC ${headers})
    # At -O2, GCC leaves a loop of unknown length scalar unless it is asked.
    target_compile_options(lamella_${name} PRIVATE -ftree-vectorize)
    target_link_libraries(lamella_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

file(GLOB libraries CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(library ${libraries})
    cmake_path(GET library PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
