#include "shell/theme.h"
#include "widgets/card.h"

#include <QApplication>

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    lamella::applyTheme(true);
    lamella::Card window;
    window.show();
    return QApplication::exec();
}
