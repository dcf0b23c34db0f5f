lamella_tests(memory lamella_analysis)
target_sources(lamella-memory-tests PRIVATE ../backend/seeded_model.cpp)

# Software Vulkan spends about two minutes compiling, which a busy machine stretches past Qt Test's own limit.
set_property(TEST memory/allocation_full APPEND PROPERTY ENVIRONMENT QTEST_FUNCTION_TIMEOUT=1200000)
