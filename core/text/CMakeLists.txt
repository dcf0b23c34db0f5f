pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET GLOBAL libpcre2-8>=10.40)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
lamella_library(text PUBLIC lamella_base PRIVATE PkgConfig::PCRE2 PkgConfig::UTF8PROC)
# A fused multiply-add rounds differently, and a seed must give the same draws everywhere.
target_compile_options(lamella_text PRIVATE -ffp-contract=off)
