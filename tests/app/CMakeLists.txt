find_package(Qt6 6.4 REQUIRED COMPONENTS Network)
lamella_tests(app lamella_window lamella_faults Qt6::Network)
target_sources(lamella-app-tests PRIVATE ../core/hub_fixture.cpp ../core/hub_server.cpp)
