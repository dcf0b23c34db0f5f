#pragma once

#include "base/wording.h"

#include <QString>

namespace lamella {

/// A constant that was marked with Core::trLater, in the window's language.
inline QString coreText(std::string_view english) {
    return QString::fromStdString(Core::translated(english));
}

} // namespace lamella
