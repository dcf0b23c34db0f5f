#pragma once

#include "session/model_edit.h"
#include "shell/theme.h"
#include "widgets/token_text.h"
#include "widgets/vector_strip.h"

#include <cmath>

namespace lamella {

/// What has been changed in the model, and what comes of it.
inline QColor editColor() {
    return {QRgb(theme().dark ? 0xace5a1 : 0x54600c)};
}

/// A cell of a map of what changing each part does. `scale` gets the full colour.
inline QRgb effectShade(float effect, float scale) {
    return blend(blend(theme().card, theme().line, 0.6), signColor(effect), std::abs(reachOf(effect, scale)))
        .rgb();
}

inline QString editText(const ModelEdit& edit) {
    return visibleText(QString::fromStdString(captionOf(edit)));
}

} // namespace lamella
