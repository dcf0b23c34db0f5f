#pragma once

#include <QColor>
#include <QFont>

namespace lamella {

/// A colour means one thing everywhere. Widgets read these when they paint; a change of theme reaches them as
/// QEvent::PaletteChange.
struct Theme {
    bool dark = true;
    QColor window;
    QColor panel;
    QColor card;
    QColor line;
    QColor text;
    QColor quiet;
    /// The selection, and attention.
    QColor accent;
    QColor query;
    QColor key;
    /// V, and the KV cache.
    QColor value;
    /// The FFN, and workspace.
    QColor feedForward;
    QColor negative;
    QColor positive;
    /// Weights, and bars with no other meaning.
    QColor neutral;
};

const Theme& theme();

/// Sets the application's style, palette and font.
void applyTheme(bool dark);

inline constexpr int cornerRadius = 10;
inline constexpr int gridUnit = 8;

QFont textFont(int pixels = 13, QFont::Weight weight = QFont::Normal);
QFont figureFont(int pixels = 12, QFont::Weight weight = QFont::Normal);

/// `amount` of the way from `from` to `to`.
QColor blend(const QColor& from, const QColor& to, double amount);

} // namespace lamella
