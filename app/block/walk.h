#pragma once

#include "program/tap.h"
#include "shell/selection.h"

#include <QColor>
#include <QString>

#include <vector>

// How the steps of the walk and the taps of a trace belong together.
namespace lamella {

/// The step that computes a tap.
Step stepOf(Tap tap);
/// The taps that a step computes, or for the draw, reads. It explains the first until another is picked.
std::vector<Tap> tapsOf(Step step);

QString symbolText(Tap tap);
QColor tapColor(Tap tap);

} // namespace lamella
