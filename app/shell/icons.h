#pragma once

#include <QIcon>

class QToolButton;

namespace lamella {

/// `name` is a file of resources/icons, without its extension.
void paintIcon(QPainter& painter, const QString& name, const QRectF& box, const QColor& color);

/// A flat button with that icon, in the theme's colours.
QToolButton* iconButton(const QString& name, const QString& caption);

/// The application's icon without its tile.
void paintLogo(QPainter& painter, const QRectF& box);
QIcon applicationIcon();

} // namespace lamella
