#include "shell/icons.h"

#include "shell/theme.h"
#include "widgets/label.h"

#include <QPainter>
#include <QResource>
#include <QSvgRenderer>
#include <QToolButton>

#include <utility>

namespace lamella {
namespace {

QByteArray svgOf(const QString& name) {
    return QResource(":/icons/" + name + ".svg").uncompressedData();
}

class IconButton : public QToolButton {
public:
    explicit IconButton(QString name) : name_(std::move(name)) {}

protected:
    void paintEvent(QPaintEvent* event) override {
        QToolButton::paintEvent(event);
        const QColor ink = underMouse() || hasFocus() ? theme().text : theme().quiet;
        QRectF box(0, 0, 16, 16);
        box.moveCenter(QRectF(rect()).center());
        QPainter painter(this);
        paintIcon(painter, name_, box, isEnabled() ? ink : theme().line);
    }

private:
    QString name_;
};

} // namespace

void paintIcon(QPainter& painter, const QString& name, const QRectF& box, const QColor& color) {
    QSvgRenderer(svgOf(name).replace("currentColor", color.name().toLatin1())).render(&painter, box);
}

QToolButton* iconButton(const QString& name, const QString& caption) {
    auto* button = new IconButton(name);
    button->setObjectName(name);
    button->setAutoRaise(true);
    button->setFixedSize(28, 28);
    button->setAccessibleName(caption);
    button->setToolTip(plainTooltip(caption));
    return button;
}

void paintLogo(QPainter& painter, const QRectF& box) {
    QSvgRenderer(svgOf("lamella")).render(&painter, "slices", box);
}

QIcon applicationIcon() {
    QPixmap pixmap(256, 256);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    QSvgRenderer(svgOf("lamella")).render(&painter);
    painter.end();
    return pixmap;
}

} // namespace lamella
