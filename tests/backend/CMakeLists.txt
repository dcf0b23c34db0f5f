lamella_tests(backend lamella_session lamella_hub ${CMAKE_DL_LIBS})

# Lavapipe's subgroups are as wide as its vectors: 4, 8 and 16 lanes. Other drivers ignore the variable.
foreach(width 128 512)
    add_test(NAME backend/shaders_${width}_bits COMMAND lamella-backend-tests shaders)
    set_tests_properties(backend/shaders_${width}_bits PROPERTIES
        ENVIRONMENT LP_NATIVE_VECTOR_WIDTH=${width} LABELS full)
endforeach()

# `variants` marks what runs on a newer lavapipe, which has every variant. The quick suite keeps one case, for the
# integer kernels as the system's tools build them.
set_property(TEST backend/variants PROPERTY LABELS full)
set_property(TEST backend/variants backend/lookahead backend/matrix_cores_full APPEND PROPERTY LABELS variants)
add_test(NAME backend/integer_dots
    COMMAND lamella-backend-tests variants "integerDotsMatchFloat64:formats of 32, with biases")

get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES FAIL_REGULAR_EXPRESSION "Validation (Error|Warning|Performance);VUID-")
# Compiling every case's kernels for the first time can pass Qt's five minutes on a busy machine.
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT QTEST_FUNCTION_TIMEOUT=1200000)
