#include "widgets/canvas.h"

#include "widgets/key_cursor.h"
#include "widgets/label.h"
#include "widgets/picture_file.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>

#include <algorithm>
#include <cmath>
#include <utility>

namespace lamella {
namespace {

constexpr int patienceMilliseconds = 40;
constexpr int pulseMilliseconds = 1500;

/// How far along its ruler a point lies, from 0 to 1.
double shareAlong(const Sketch::Ruler& ruler, QPointF point) {
    return ruler.extent.first == Zoom::MapRows ? (point.y() - ruler.box.top()) / ruler.box.height()
                                               : (point.x() - ruler.box.left()) / ruler.box.width();
}

Range viewWithin(const Sketch::Ruler& ruler, double begin, double length) {
    const auto first =
        static_cast<std::uint32_t>(std::clamp(std::round(begin), 0.0, ruler.extent.second - length));
    return {first, first + static_cast<std::uint32_t>(length)};
}

} // namespace

Canvas::Canvas(const QString& name, Draw draw, QWidget* parent)
    : QWidget(parent), draw_(std::move(draw)),
      cursor_(new KeyCursor(*this, [this] { return partsForKeys(); })) {
    setObjectName(name);
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    patience_.setSingleShot(true);
    patience_.setInterval(patienceMilliseconds);
    connect(&patience_, &QTimer::timeout, this, [this] {
        shown_ = picture_;
        update();
    });
    pulse_.setStartValue(0);
    // One value for each frame, at 30 a second.
    pulse_.setEndValue(pulseMilliseconds * 30 / 1000);
    pulse_.setDuration(pulseMilliseconds);
    connect(&pulse_, &QVariantAnimation::valueChanged, this, [this] {
        QRectF reach;
        for (const QPainterPath& path : sketch_.flows_) {
            reach |= path.controlPointRect().adjusted(-4, -4, 4, 4);
        }
        update(reach.toAlignedRect());
    });
}

void Canvas::pulse() {
    pulse_.stop();
    if (isVisible()) {
        pulse_.start();
    }
}

void Canvas::invalidate() {
    stale_ = true;
    // A tooltip would go on showing a value that is no longer under it.
    if (!hovered_.isEmpty()) {
        QToolTip::hideText();
    }
    hovered_ = {};
    update();
}

void Canvas::redrawIfStale() {
    const QSize pixels = size() * devicePixelRatioF();
    if (pixels.isEmpty() || (!stale_ && picture_.size() == pixels)) {
        return;
    }
    stale_ = false;
    picture_ = QImage(pixels, QImage::Format_RGB32);
    picture_.setDevicePixelRatio(devicePixelRatioF());
    picture_.fill(theme().window);
    sketch_.captions_.clear();
    sketch_.spots_.clear();
    sketch_.rulers_.clear();
    sketch_.flows_.clear();
    sketch_.expectsMore_ = false;
    sketch_.painter.begin(&picture_);
    sketch_.painter.setRenderHint(QPainter::Antialiasing);
    draw_(sketch_, rect());
    sketch_.painter.end();
    if (!sketch_.expectsMore_ || shown_.size() != pixels) {
        shown_ = picture_;
        patience_.stop();
    } else if (!patience_.isActive()) {
        patience_.start();
    }

    QStringList lines;
    for (const Sketch::Caption& caption : sketch_.captions_) {
        lines << caption.text;
    }
    setAccessibleDescription(lines.join('\n'));
    setFocusPolicy(sketch_.spots_.empty() ? Qt::NoFocus : Qt::TabFocus);
    cursor_->refresh();
}

Hint Canvas::hintAt(QPointF point) {
    redrawIfStale();
    return hintAmong(sketch_.spots_, point);
}

std::vector<Sketch::Spot> Canvas::partsForKeys() {
    redrawIfStale();
    std::vector<Sketch::Spot> parts = sketch_.spots_;
    // A tab or a row has no hint, and is known by the words on it.
    for (Sketch::Spot& part : parts) {
        part.hint = [this, hintOf = part.hint](QPointF point) {
            Hint hint = hintOf(point);
            if (hint.text.isEmpty()) {
                QStringList words;
                for (const Sketch::Caption& caption : sketch_.captions_) {
                    if (hint.box.contains(caption.ink.center())) {
                        words << caption.text;
                    }
                }
                hint.text = words.join(' ');
            }
            return hint;
        };
    }
    return parts;
}

const std::vector<Sketch::Caption>& Canvas::captions() {
    redrawIfStale();
    return sketch_.captions_;
}

bool Canvas::event(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        invalidate();
    } else if (event->type() == QEvent::Leave) {
        hovered_ = {};
        update();
    } else if (event->type() == QEvent::Hide) {
        // A page's pictures take tens of megabytes, and a few milliseconds to draw again.
        picture_ = shown_ = {};
    }
    return QWidget::event(event);
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
    if (isTakingPicture()) {
        Sketch sketch;
        sketch.zooms_ = sketch_.zooms_;
        sketch.painter.begin(this);
        sketch.painter.setRenderHint(QPainter::Antialiasing);
        draw_(sketch, rect());
        return;
    }
    redrawIfStale();
    QPainter painter(this);
    painter.drawImage(0, 0, shown_);
    painter.setRenderHint(QPainter::Antialiasing);
    if (!hovered_.isEmpty()) {
        painter.setPen(theme().quiet);
        painter.drawRoundedRect(hovered_.adjusted(-0.5, -0.5, 0.5, 0.5), 3, 3);
    }
    if (pulse_.state() == QAbstractAnimation::Running) {
        drawBeads(painter);
    }
}

void Canvas::drawBeads(QPainter& painter) const {
    constexpr double pitch = 16;
    constexpr double travel = 4 * pitch;
    const double time = pulse_.currentTime() / double{pulseMilliseconds};
    painter.setOpacity(std::min(1.0, 4 * (1 - time)));
    painter.setPen(QPen(theme().accent, 1.2));
    painter.setBrush(theme().dark ? theme().text : theme().panel);
    for (const QPainterPath& path : sketch_.flows_) {
        const double length = path.length();
        const double first = std::fmod(time * travel, pitch);
        for (int bead = 0; first + bead * pitch < length; ++bead) {
            painter.drawEllipse(path.pointAtPercent(path.percentAtLength(first + bead * pitch)), 2.4, 2.4);
        }
    }
}

std::vector<std::pair<Sketch::Ruler, Range>> Canvas::viewsAt(QPointF point) const {
    std::vector<std::pair<Sketch::Ruler, Range>> views;
    for (const Sketch::Ruler& ruler : sketch_.rulers_) {
        if (ruler.box.contains(point)) {
            const auto zoom = sketch_.zooms_.find(ruler.extent);
            views.emplace_back(ruler,
                               zoom == sketch_.zooms_.end() ? Range{0, ruler.extent.second} : zoom->second);
        }
    }
    return views;
}

void Canvas::pan(Grip& grip, QPointF point) {
    const bool isFar = (point - grip.start).manhattanLength() >= QApplication::startDragDistance();
    for (const auto& [ruler, view] : grip.views) {
        const double length = view.end - view.begin;
        if (length < ruler.extent.second && (grip.isPanning || isFar)) {
            grip.isPanning = true;
            const double shift = length * (shareAlong(ruler, grip.start) - shareAlong(ruler, point));
            sketch_.zooms_[ruler.extent] = viewWithin(ruler, view.begin + shift, length);
            setCursor(Qt::ClosedHandCursor);
            invalidate();
        }
    }
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    if (grip_ && event->buttons().testFlag(Qt::LeftButton)) {
        grip_->drag ? grip_->drag(event->position()) : pan(*grip_, event->position());
        return;
    }
    const Hint hint = hintAt(event->position());
    setCursor(hint.click || hint.drag ? Qt::PointingHandCursor : Qt::ArrowCursor);
    QToolTip::showText(event->globalPosition().toPoint(),
                       hint.text.isEmpty() ? QString() : plainTooltip(hint.text), this);
    if (hint.box != hovered_) {
        hovered_ = hint.box;
        update();
    }
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) {
        event->ignore();
        return;
    }
    const QPointF point = event->position();
    grip_ = Grip{point, hintAt(point).drag, viewsAt(point)};
    if (grip_->drag) {
        grip_->drag(point);
    }
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || !grip_) {
        return;
    }
    const Grip grip = *std::exchange(grip_, std::nullopt);
    // Asked now, because what was drawn when the button went down may be gone.
    if (const Hint hint = hintAt(grip.start); hint.click && !grip.isPanning && !grip.drag) {
        hint.click();
    }
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const Hint hint = hintAt(event->position()); hint.open && event->button() == Qt::LeftButton) {
        hint.open();
    } else {
        mousePressEvent(event);
    }
}

void Canvas::wheelEvent(QWheelEvent* event) {
    const QPointF notches = QPointF(event->angleDelta()) / 120;
    event->setAccepted(zoom(event->position(), notches.y(), {-notches.x() / 4, 0}));
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    const auto along = [event](Qt::Key back, Qt::Key forward) {
        return event->key() == forward ? 1.0 : event->key() == back ? -1.0 : 0.0;
    };
    const double notches = event->key() == Qt::Key_Equal ? 1 : along(Qt::Key_Minus, Qt::Key_Plus);
    const QPointF slide(along(Qt::Key_Left, Qt::Key_Right) / 4, along(Qt::Key_Up, Qt::Key_Down) / 4);
    event->setAccepted((notches != 0 || !slide.isNull()) && zoom(cursor_->point(), notches, slide));
}

bool Canvas::zoom(QPointF point, double notches, QPointF slide) {
    constexpr double fewestInView = 8;
    redrawIfStale();
    const auto views = viewsAt(point);
    for (const auto& [ruler, view] : views) {
        const double count = ruler.extent.second;
        const double before = view.end - view.begin;
        const double scaled = before * std::pow(0.7, notches);
        const double after = std::clamp(scaled < before ? std::floor(scaled) : std::ceil(scaled),
                                        std::min(count, fewestInView), count);
        const double shift = shareAlong(ruler, point) * (before - after) +
                             before * (ruler.extent.first == Zoom::MapRows ? slide.y() : slide.x());
        sketch_.zooms_[ruler.extent] = viewWithin(ruler, view.begin + shift, after);
        invalidate();
    }
    return !views.empty();
}

} // namespace lamella
