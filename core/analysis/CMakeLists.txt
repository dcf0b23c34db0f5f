find_package(hwy REQUIRED)
lamella_library(analysis PUBLIC lamella_session PRIVATE hwy::hwy)

# The kernels include themselves, and are of no use unoptimised.
set_source_files_properties(host_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O2)
