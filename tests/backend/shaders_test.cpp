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
};

LAMELLA_SUITE(ShadersTest);
#include "shaders_test.moc"
