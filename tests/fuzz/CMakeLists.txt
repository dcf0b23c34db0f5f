file(GLOB targets CONFIGURE_DEPENDS targets/*.cpp)
add_library(lamella_fuzz_targets STATIC ${targets})
set_target_properties(lamella_fuzz_targets PROPERTIES AUTOMOC OFF)
target_include_directories(lamella_fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(lamella_fuzz_targets PRIVATE -O0)
target_link_libraries(lamella_fuzz_targets PUBLIC lamella_analysis lamella_conversation)

if(NOT LAMELLA_LIBFUZZER)
    lamella_tests(fuzz lamella_fuzz_targets)
    return()
endif()

add_executable(lamella-fuzzer libfuzzer/entry.cpp)
set_target_properties(lamella-fuzzer PROPERTIES AUTOMOC OFF)
target_link_libraries(lamella-fuzzer PRIVATE lamella_fuzz_targets)
target_link_options(lamella-fuzzer PRIVATE -fsanitize=fuzzer)

# Only the product's branches should guide the search.
target_compile_options(lamella_fuzz_targets PRIVATE -O1 -fno-sanitize=fuzzer-no-link,undefined)
# No parser runs a model, and these would be half of the time to build.
target_compile_options(lamella_backend PRIVATE -O0 -fno-sanitize=all)
file(GLOB unused ${PROJECT_SOURCE_DIR}/core/analysis/*.cpp)
list(FILTER unused EXCLUDE REGEX "/(csv_table|presets)[.]cpp$")
set_source_files_properties(${unused} TARGET_DIRECTORY lamella_analysis PROPERTIES HEADER_FILE_ONLY ON)
