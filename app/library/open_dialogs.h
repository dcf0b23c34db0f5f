#pragma once

class QWidget;

// Each returns at once, and opens what the user chooses.
namespace lamella {

class ModelOpener;

void askForModelFile(QWidget* window, ModelOpener& opener);
void askForModelFolder(QWidget* window, ModelOpener& opener);
void askForModelName(QWidget* window, ModelOpener& opener);

} // namespace lamella
