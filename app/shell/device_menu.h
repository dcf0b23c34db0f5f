#pragma once

#include <QString>

class QMenu;

namespace lamella {

class ModelOpener;

/// Where the open model runs: "CPU", a GPU's name, or both, each with its number of layers.
QString deviceCaption(const ModelOpener& opener);
/// The same for a narrow window.
QString briefDeviceCaption(const ModelOpener& opener);
/// A line for each device, with its full name and its layers.
QString deviceDetails(const ModelOpener& opener);

void fillDeviceMenu(QMenu& menu, ModelOpener& opener);

} // namespace lamella
