#pragma once

#include "base/units.h"

#include <QString>

// base/units.h, for Qt.
namespace lamella {

inline QString countText(std::uint64_t count) {
    return QString::fromStdString(formatCount(count));
}

inline QString bytesText(std::uint64_t bytes) {
    return QString::fromStdString(formatBytes(bytes));
}

inline QString percentText(double fraction) {
    return QString::fromStdString(formatPercent(fraction));
}

} // namespace lamella
