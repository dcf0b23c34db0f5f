find_program(GLSLANG NAMES glslang glslangValidator HINTS $ENV{VULKAN_SDK}/bin REQUIRED)

# The loader is opened at run time, so that a machine without it gets a message and not a failure to start.
find_path(VULKAN_HEADERS vulkan/vulkan_raii.hpp HINTS $ENV{VULKAN_SDK}/include REQUIRED)

# Each NAME.comp becomes the array NAME_spirv in spirv/NAME.h.
file(GLOB shaders CONFIGURE_DEPENDS *.comp)
file(GLOB includes CONFIGURE_DEPENDS include/*)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/spirv)

execute_process(COMMAND ${GLSLANG} --version OUTPUT_VARIABLE glslang_version)
string(REGEX MATCH "[0-9]+\\.[0-9]+" glslang_version "${glslang_version}")

# Defines MACRO if the tools can build the shaders whose names end in SUFFIX. Else leaves them out, and says so.
macro(shader_variant name macro suffix least_glslang extension least_headers)
    file(STRINGS ${VULKAN_HEADERS}/vulkan/vulkan_core.h declared REGEX "define ${extension} ")
    set(needs "glslang ${least_glslang} and Vulkan headers ${least_headers}")
    if(glslang_version VERSION_GREATER_EQUAL ${least_glslang} AND declared)
        list(APPEND variants ${macro})
    else()
        message(NOTICE "Building without the ${name} kernels, which speed up prefill on recent GPUs. They need "
                       "${needs}: set VULKAN_SDK to a folder that has them.")
        list(FILTER shaders EXCLUDE REGEX "${suffix}[.]comp$")
        list(APPEND variants "${macro}_NEEDS=\"${needs}\"")
    endif()
endmacro()
shader_variant(matrix-cores LAMELLA_MATRIX_CORES _cooperative 14 VK_KHR_cooperative_matrix 1.3.255)
shader_variant(matrix-cores-2 LAMELLA_MATRIX_CORES_2 _cooperative2 15.1 VK_NV_cooperative_matrix2 1.3.300)

foreach(shader ${shaders})
    cmake_path(GET shader STEM name)
    set(header ${CMAKE_CURRENT_BINARY_DIR}/spirv/${name}.h)
    set(environment vulkan1.2)
    if(name MATCHES "_cooperative2$")
        set(environment vulkan1.3)
    endif()
    add_custom_command(
        OUTPUT ${header}
        COMMAND ${GLSLANG} --quiet --target-env ${environment} -I${CMAKE_CURRENT_SOURCE_DIR}/include
                --vn ${name}_spirv -o ${header} ${shader}
        DEPENDS ${shader} ${includes}
        VERBATIM)
    list(APPEND headers ${header})
endforeach()

add_library(lamella_shaders INTERFACE ${headers})
target_include_directories(lamella_shaders SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR} include ${VULKAN_HEADERS})
target_compile_definitions(lamella_shaders INTERFACE ${variants})
