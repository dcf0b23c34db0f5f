# The loader is opened at run time, so that a machine without it gets a message and not a failure to start.
find_path(VULKAN_HEADERS vulkan/vulkan_raii.hpp HINTS $ENV{VULKAN_SDK}/include REQUIRED)
lamella_library(backend PUBLIC lamella_plan PRIVATE lamella_shaders ${CMAKE_DL_LIBS})
target_include_directories(lamella_backend SYSTEM PRIVATE ${VULKAN_HEADERS})
target_compile_definitions(lamella_backend PRIVATE VULKAN_HPP_NO_CONSTRUCTORS)
