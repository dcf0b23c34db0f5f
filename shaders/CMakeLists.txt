find_program(GLSLANG NAMES glslang glslangValidator HINTS $ENV{VULKAN_SDK}/bin REQUIRED)

# Each NAME.comp becomes the array NAME_spirv in spirv/NAME.h.
file(GLOB shaders CONFIGURE_DEPENDS *.comp)
file(GLOB includes CONFIGURE_DEPENDS include/*)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/spirv)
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
target_include_directories(lamella_shaders SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR} include)
