#pragma once

class QAction;
class QWidget;

namespace lamella {

void showKeys(QWidget* window, const QAction& firstOfView);
void showAbout(QWidget* window);

} // namespace lamella
