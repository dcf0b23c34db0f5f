#include "operation_cases.h"
#include "rig.h"
#include "support/suite.h"

#include <dlfcn.h>

using namespace lamella;

class ShadersTest : public QObject {
    Q_OBJECT

private slots:
    void validationLayerIsLoaded() {
        const auto backend = openBackend({.device = "vulkan"});
        QVERIFY2(dlopen("libVkLayer_khronos_validation.so", RTLD_NOW | RTLD_NOLOAD) != nullptr,
                 "install vulkan-validationlayers");
    }

    void matchFloat64_data() { test::addOperationCases(); }

    void matchFloat64() {
        QFETCH(const test::OperationCase, given);
        test::checkCase(given, {.device = "vulkan", .exact = true});
    }

    void matrixCoresMatchFloat64() {
        LAMELLA_NEEDS_MATRIX_CORES();
        using enum DType;
        using enum DeviceKind;
        test::checkCase({test::withEveryOption(test::oneLayer(99, 1173, {11, 1, 10}, 301)),
                         {BF16, F32, F16},
                         F16,
                         Integrated,
                         {140, 3}},
                        {.device = "vulkan"});
        test::checkCase(
            {test::oneLayer(256, 512, {4, 1, 64}, 16), {Q6_K, Q4_K, Q3_K, Q5_0, Q8_0}, F16, Discrete, {70}},
            {.device = "vulkan"});
    }
};

LAMELLA_SUITE(ShadersTest);
#include "shaders_test.moc"
