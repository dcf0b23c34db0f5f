#include "shell/theme.h"

#include "shell/flat_style.h"

#include <QApplication>
#include <QPalette>
#include <QToolTip>

namespace lamella {
namespace {

Theme themeFor(bool isDark) {
    const auto pick = [isDark](QRgb dark, QRgb light) { return QColor(isDark ? dark : light); };
    return {
        .dark = isDark,
        .window = pick(0x0f1218, 0xf3f5f8),
        .panel = pick(0x161a22, 0xffffff),
        .card = pick(0x1d222c, 0xf3f5f8),
        .line = pick(0x2c3340, 0xd9dee7),
        .text = pick(0xe6e9ef, 0x1b2230),
        .quiet = pick(0x97a0b2, 0x5d687c),
        .accent = pick(0xf2c14e, 0xa86e00),
        .query = pick(0x5d99fe, 0x066aee),
        .key = pick(0xff8065, 0xb1261f),
        .value = pick(0x1fcfa3, 0x17785d),
        .feedForward = pick(0xbfabf1, 0x7a4fb7),
        .negative = pick(0x4c9be8, 0x2b76c9),
        .positive = pick(0xf59e42, 0xd9730d),
        .neutral = pick(0x66748c, 0x8793a8),
    };
}

Theme& currentTheme() {
    static Theme current = themeFor(true);
    return current;
}

QPalette paletteFor(const Theme& colors) {
    QPalette palette(colors.card, colors.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, colors.text);
        palette.setColor(QPalette::Disabled, role, blend(colors.quiet, colors.panel, 0.4));
    }
    palette.setColor(QPalette::Base, colors.card);
    palette.setColor(QPalette::AlternateBase, colors.panel);
    palette.setColor(QPalette::ToolTipBase, colors.card);
    palette.setColor(QPalette::PlaceholderText, colors.quiet);
    palette.setColor(QPalette::Highlight, blend(colors.card, colors.accent, 0.3));
    palette.setColor(QPalette::Link, colors.query);
    palette.setColor(QPalette::Mid, colors.line);
    return palette;
}

QFont fontOf(const QString& family, QFont::StyleHint hint, int pixels, QFont::Weight weight) {
    QFont font(family);
    font.setStyleHint(hint);
    font.setPixelSize(pixels);
    font.setWeight(weight);
    font.setHintingPreference(QFont::PreferVerticalHinting);
    // With shaping, these faces redraw what a token says: 0x95 gets a times sign, and <| becomes a triangle.
    font.setStyleStrategy(
        static_cast<QFont::StyleStrategy>(QFont::NoSubpixelAntialias | QFont::PreferNoShaping));
    return font;
}

} // namespace

const Theme& theme() {
    return currentTheme();
}

void applyTheme(bool dark) {
    currentTheme() = themeFor(dark);
    if (dynamic_cast<FlatStyle*>(QApplication::style()) == nullptr) {
        QApplication::setStyle(new FlatStyle);
        QApplication::setFont(textFont());
        QToolTip::setFont(textFont(12));
    }
    const QPalette palette = paletteFor(theme());
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

QFont textFont(int pixels, QFont::Weight weight) {
    return fontOf("Inter", QFont::SansSerif, pixels, weight);
}

QFont figureFont(int pixels, QFont::Weight weight) {
    return fontOf("JetBrains Mono", QFont::Monospace, pixels, weight);
}

QColor blend(const QColor& from, const QColor& to, double amount) {
    const auto mix = [amount](int first, int second) { return qRound(first + (second - first) * amount); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue()),
            mix(from.alpha(), to.alpha())};
}

} // namespace lamella
