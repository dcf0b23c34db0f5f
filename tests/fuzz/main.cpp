#include "support/suite.h"

int main(int argc, char** argv) {
    return lamella::test::runSuites(argc, argv);
}
