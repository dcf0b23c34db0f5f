find_package(Qt6 6.4 REQUIRED COMPONENTS Network)
lamella_tests(app lamella_window lamella_faults Qt6::Network)
target_sources(lamella-app-tests PRIVATE ../core/hub_fixture.cpp ../core/hub_server.cpp)
# A source with a definition of its own stays out of the unity batches.
list(JOIN LAMELLA_LUPDATE "|" lupdate)
set_source_files_properties(translation_test.cpp PROPERTIES COMPILE_DEFINITIONS "LAMELLA_LUPDATE=\"${lupdate}\"")
