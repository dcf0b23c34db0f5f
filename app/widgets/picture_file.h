#pragma once

#include <QString>

#include <functional>

class QWidget;

namespace lamella {

/// Draws a widget as `path`'s extension asks: SVG, or PNG at twice its size. What it returns encodes and
/// writes the file, on any thread. Both throw an Error.
std::function<void()> takePicture(QWidget& widget, const QString& path);

inline void savePicture(QWidget& widget, const QString& path) {
    takePicture(widget, path)();
}

/// Whether a widget is painting for `takePicture`, where its cached pixels would be too coarse.
bool isTakingPicture();

} // namespace lamella
