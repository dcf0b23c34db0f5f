find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(lamella-cli ${sources})
target_include_directories(lamella-cli PRIVATE ..)
target_compile_definitions(lamella-cli PRIVATE LAMELLA_VERSION="${PROJECT_VERSION}")
target_link_libraries(lamella-cli PRIVATE lamella_analysis lamella_conversation lamella_hub lamella_io CLI11::CLI11)
# Nothing here is hot, and optimising CLI11 would triple the time that it takes to compile.
target_compile_options(lamella-cli PRIVATE -Og)
install(TARGETS lamella-cli)
