pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET GLOBAL libpcre2-8>=10.40)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)
lamella_library(text PUBLIC lamella_base PRIVATE OpenSSL::Crypto PkgConfig::PCRE2 PkgConfig::UTF8PROC)
target_include_directories(lamella_text SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
# A fused multiply-add rounds differently, and a seed must give the same draws everywhere.
target_compile_options(lamella_text PRIVATE -ffp-contract=off)
# A plain loop, which only the optimiser turns into vectors.
set_source_files_properties(exponentials.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-O2;-fno-trapping-math")
