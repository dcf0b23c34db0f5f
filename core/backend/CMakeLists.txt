find_package(hwy REQUIRED)
lamella_library(backend PUBLIC lamella_plan PRIVATE lamella_shaders hwy::hwy ${CMAKE_DL_LIBS})
target_compile_definitions(lamella_backend PRIVATE VULKAN_HPP_NO_CONSTRUCTORS)

# The kernels include themselves, and are of no use unoptimised. SSE4 is the least that they run on.
set(kernel_options -O2 -ffp-contract=off)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND kernel_options -march=x86-64-v2)
else()
    # Highway's NEON functions ask for this, though the kernels use none of its instructions.
    list(APPEND kernel_options -march=armv8-a+crypto)
endif()
set_source_files_properties(cpu/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "${kernel_options}")
