#pragma once

#include <QWidget>

#include <cstdint>

class QPainter;

namespace lamella {

/// A flat, rounded background for a layout.
class Card : public QWidget {
public:
    /// A panel lies on the window. An inset or a field (which has an edge) lies on a panel.
    enum class Surface : std::uint8_t { Panel, Inset, Field };

    explicit Card(QWidget* parent = nullptr, Surface surface = Surface::Panel);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Surface surface_;
};

/// The same background, for a widget that paints itself.
void paintCard(QPainter& painter, const QRectF& box, Card::Surface surface = Card::Surface::Panel);

} // namespace lamella
