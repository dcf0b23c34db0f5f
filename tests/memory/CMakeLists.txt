lamella_tests(memory lamella_analysis)
target_sources(lamella-memory-tests PRIVATE ../backend/seeded_model.cpp)
