find_package(OpenSSL REQUIRED COMPONENTS Crypto)
pkg_check_modules(MD4C REQUIRED IMPORTED_TARGET GLOBAL md4c)
lamella_library(conversation PUBLIC lamella_session PRIVATE OpenSSL::Crypto PkgConfig::MD4C)
