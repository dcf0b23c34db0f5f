lamella_tests(soak lamella_window)
target_sources(lamella-soak-tests PRIVATE ../app/main.cpp ../app/window_rig.cpp)
