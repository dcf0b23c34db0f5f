lamella_tests(backend lamella_session lamella_hub ${CMAKE_DL_LIBS})

# Lavapipe's subgroups are as wide as its vectors: 4, 8 and 16 lanes. Other drivers ignore the variable.
foreach(width 128 512)
    add_test(NAME backend/shaders_${width}_bits COMMAND lamella-backend-tests shaders)
    set_tests_properties(backend/shaders_${width}_bits PROPERTIES
        ENVIRONMENT LP_NATIVE_VECTOR_WIDTH=${width} LABELS full)
endforeach()

# The full suite runs these again in a build that has every kernel variant.
set_property(TEST backend/variants backend/lookahead backend/matrix_cores_full APPEND PROPERTY LABELS variants)

get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES FAIL_REGULAR_EXPRESSION "Validation (Error|Warning|Performance);VUID-")
