#include "shell/theme.h"
#include "support/suite.h"

#include <QApplication>

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    lamella::applyTheme(true);
    return lamella::test::runSuites(argc, argv);
}
