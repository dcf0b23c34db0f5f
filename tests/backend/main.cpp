#include "support/suite.h"

int main(int argc, char** argv) {
    // The layer prints what it finds, and CTest fails a test that prints any of it.
    qputenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    return lamella::test::runSuites(argc, argv);
}
