#pragma once

#include <QString>

#include <functional>

class QWidget;

// Each returns at once, and opens what the user chooses, or gives it to `take` if there is one.
namespace lamella {

class ModelOpener;

/// Is given a MODEL argument.
using TakeModel = std::function<void(const QString&)>;

void askForModelFile(QWidget* window, ModelOpener& opener, const TakeModel& take = {});
void askForModelFolder(QWidget* window, ModelOpener& opener, const TakeModel& take = {});
void askForModelName(QWidget* window, ModelOpener& opener, const TakeModel& take = {});

} // namespace lamella
