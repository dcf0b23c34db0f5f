find_package(CURL 7.85 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
lamella_library(hub PUBLIC lamella_base PRIVATE lamella_io CURL::libcurl OpenSSL::Crypto)
target_compile_definitions(lamella_hub PRIVATE LAMELLA_USER_AGENT="lamella/${PROJECT_VERSION}")
