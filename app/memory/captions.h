#pragma once

#include "widgets/figures.h"

#include <QCoreApplication>
#include <QFont>
#include <QRectF>

#include <cstdint>
#include <optional>

class QLineEdit;
class QPainter;
class QScrollArea;

namespace lamella {

/// The translation context of the Memory page and bar.
struct MemoryText {
    Q_DECLARE_TR_FUNCTIONS(MemoryText)
};

QString shortCountCaption(std::uint64_t count);
/// "1 token", "8,192 tokens".
QString tokensCaption(std::uint64_t count);
QString chatsCaption(std::uint64_t count);
QString rateCaption(double perSecond);

/// As `parseBytes`, but nobody means bytes by a bare "20": that is GiB.
std::optional<std::uint64_t> typedBytes(const QString& typed);

/// A small field for one figure.
QLineEdit* figureField(const QString& name);
/// Replaces whatever was typed.
void showInField(QLineEdit& field, const QString& text);
/// Makes a scroll area with its widget set show nothing of its own but a scroll bar.
void makeBare(QScrollArea& area);

/// One line. A figure must never be cut short, so the font shrinks until it fits.
void drawCaption(QPainter& painter, const QRectF& box, const QString& text, QFont font, const QColor& color,
                 Qt::Alignment alignment = Qt::AlignLeft);
double captionWidth(const QString& text, const QFont& font);

void fillRounded(QPainter& painter, const QRectF& box, const QColor& color, double radius = 3);

} // namespace lamella
