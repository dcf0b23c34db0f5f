cmake_minimum_required(VERSION 3.25)
project(Lamella VERSION 0.3.1 LANGUAGES CXX)

option(LAMELLA_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(LAMELLA_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${LAMELLA_WARNINGS_AS_ERRORS})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
# Qt 6.4's moc cannot parse libstdc++'s <concepts>, and needs nothing from it.
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)
# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
# Qt would put VULKAN_SDK's headers on the window's path. Only the back end needs them.
set(CMAKE_DISABLE_FIND_PACKAGE_Vulkan ON)

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(shaders)
add_subdirectory(core)
add_subdirectory(resources)
add_subdirectory(app)
add_subdirectory(packaging)
if(LAMELLA_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
