#pragma once

#include "session/model_edit.h"
#include "shell/theme.h"
#include "widgets/token_text.h"

namespace lamella {

/// What has been changed in the model, and what comes of it.
inline QColor editColor() {
    return {QRgb(theme().dark ? 0xb4d858 : 0x567d00)};
}

inline QString editText(const ModelEdit& edit) {
    return visibleText(QString::fromStdString(captionOf(edit)));
}

} // namespace lamella
