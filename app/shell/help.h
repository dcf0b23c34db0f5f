#pragma once

class QWidget;

namespace lamella {

void showKeys(QWidget* window);
void showAbout(QWidget* window);

} // namespace lamella
