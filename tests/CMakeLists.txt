find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
set(CMAKE_AUTOMOC ON)

add_library(lamella_test_support STATIC support/suite.cpp)
target_include_directories(lamella_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lamella_test_support PUBLIC Qt6::Test lamella_base)
target_compile_definitions(lamella_test_support PRIVATE LAMELLA_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

# One program for the calling folder, and one CTest entry for each NAME_test.cpp in it. A NAME that ends in
# _full is slow or needs outside files, and runs only in the full suite.
function(lamella_tests name)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_executable(lamella-${name}-tests ${sources})
    target_link_libraries(lamella-${name}-tests PRIVATE lamella_test_support ${ARGN})
    # At this level, GCC 12 wrongly warns inside std::stop_source's constructor.
    target_compile_options(lamella-${name}-tests PRIVATE -Og $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
    list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
    foreach(source ${sources})
        cmake_path(GET source STEM suite)
        string(REGEX REPLACE "_test$" "" suite ${suite})
        add_test(NAME ${name}/${suite} COMMAND lamella-${name}-tests ${suite})
        set_tests_properties(${name}/${suite} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen)
        if(suite MATCHES "_full$")
            set_tests_properties(${name}/${suite} PROPERTIES LABELS full)
        endif()
    endforeach()
endfunction()

file(GLOB groups CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(group ${groups})
    cmake_path(GET group PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
