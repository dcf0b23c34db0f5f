#pragma once

#include <QTextEdit>

namespace lamella {

/// Plain text on no background, as tall as its lines up to a limit. Even one long word or path wraps.
class GrowingText : public QTextEdit {
public:
    GrowingText(int maxLines, bool readOnly, QWidget* parent = nullptr);
};

} // namespace lamella
