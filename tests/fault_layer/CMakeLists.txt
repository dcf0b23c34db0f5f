add_library(lamella_fault_layer MODULE layer.cpp)
target_include_directories(lamella_fault_layer SYSTEM PRIVATE ${VULKAN_HEADERS})
# Its counts must outlive each Vulkan instance.
target_link_options(lamella_fault_layer PRIVATE -Wl,-z,nodelete)
file(GENERATE OUTPUT layer.json INPUT layer.json)

add_library(lamella_faults INTERFACE)
target_compile_definitions(lamella_faults INTERFACE LAMELLA_FAULT_LAYER_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(lamella_faults lamella_fault_layer)
