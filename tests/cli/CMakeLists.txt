lamella_tests(cli lamella_io lamella_faults)
target_compile_definitions(lamella-cli-tests PRIVATE LAMELLA_CLI="$<TARGET_FILE:lamella-cli>")
add_dependencies(lamella-cli-tests lamella-cli)
