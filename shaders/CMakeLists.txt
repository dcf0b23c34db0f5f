find_program(GLSLANG NAMES glslang glslangValidator HINTS $ENV{VULKAN_SDK}/bin REQUIRED)

# The loader is opened at run time, so that a machine without it gets a message and not a failure to start.
find_path(VULKAN_HEADERS vulkan/vulkan_raii.hpp HINTS $ENV{VULKAN_SDK}/include REQUIRED)

# Each NAME.comp becomes the array NAME_spirv in spirv/NAME.h.
file(GLOB shaders CONFIGURE_DEPENDS *.comp)
file(GLOB includes CONFIGURE_DEPENDS include/*)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/spirv)

execute_process(COMMAND ${GLSLANG} --version OUTPUT_VARIABLE glslang_version)
string(REGEX MATCH "[0-9]+\\.[0-9]+" glslang_version "${glslang_version}")
file(STRINGS ${VULKAN_HEADERS}/vulkan/vulkan_core.h declared REGEX "define VK_KHR_cooperative_matrix ")
if(glslang_version VERSION_GREATER_EQUAL 14 AND declared)
    set(variants LAMELLA_MATRIX_CORES)
else()
    message(NOTICE "Building without the matrix-core kernel, which speeds up prefill on recent GPUs. It needs "
                   "glslang 14 and Vulkan headers 1.3.255: set VULKAN_SDK to a folder that has them.")
    list(FILTER shaders EXCLUDE REGEX "_cooperative\\.comp$")
endif()

foreach(shader ${shaders})
    cmake_path(GET shader STEM name)
    set(header ${CMAKE_CURRENT_BINARY_DIR}/spirv/${name}.h)
    add_custom_command(
        OUTPUT ${header}
        COMMAND ${GLSLANG} --quiet --target-env vulkan1.2 -I${CMAKE_CURRENT_SOURCE_DIR}/include
                --vn ${name}_spirv -o ${header} ${shader}
        DEPENDS ${shader} ${includes}
        VERBATIM)
    list(APPEND headers ${header})
endforeach()

add_library(lamella_shaders INTERFACE ${headers})
target_include_directories(lamella_shaders SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR} include ${VULKAN_HEADERS})
target_compile_definitions(lamella_shaders INTERFACE ${variants})
