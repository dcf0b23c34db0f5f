#include "memory/slider_row.h"

#include "memory/captions.h"
#include "shell/theme.h"
#include "widgets/label.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QPainter>
#include <QSlider>
#include <QStyle>

#include <algorithm>
#include <utility>

namespace lamella {
namespace {

constexpr int markCaptionHeight = 14;

} // namespace

SliderRow::SliderRow(const QString& name, const QString& caption, std::vector<std::uint32_t> stops)
    : valueText(countText), caption_(new Label(caption)), field_(figureField(name + "Field")),
      slider_(new QSlider(Qt::Horizontal)) {
    slider_->setObjectName(name);
    slider_->setAccessibleName(caption);
    // The style gives a slider a button's policy, and a click would leave the arrow keys with the selection.
    slider_->setFocusPolicy(Qt::StrongFocus);
    slider_->setPageStep(4);
    slider_->setFixedHeight(18);
    field_->setAccessibleName(caption);
    setStops(std::move(stops));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setVerticalSpacing(1);
    grid->addWidget(caption_, 0, 0);
    grid->addWidget(field_, 0, 1);
    grid->addWidget(slider_, 1, 0, 1, 2);

    connect(slider_, &QSlider::valueChanged, this,
            [this](int position) { onSlide(stops_.at(position - 1)); });
    connect(field_, &QLineEdit::editingFinished, this, [this] {
        if (field_->isModified()) {
            onType(field_->text());
        }
    });
}

int SliderRow::positionOf(std::uint32_t value) const {
    const auto distance = [value](std::uint32_t stop) {
        return std::max(stop, value) - std::min(stop, value);
    };
    return 1 + static_cast<int>(std::ranges::min_element(stops_, {}, distance) - stops_.begin());
}

void SliderRow::setValue(std::uint32_t value) {
    const QSignalBlocker silence(slider_);
    slider_->setValue(positionOf(value));
    slider_->setAccessibleDescription(valueText(value));
    showInField(*field_, valueText(value));
}

void SliderRow::setCaption(const QString& caption) {
    caption_->setText(caption);
}

void SliderRow::setStops(std::vector<std::uint32_t> stops) {
    const QSignalBlocker silence(slider_);
    stops_ = std::move(stops);
    slider_->setRange(1, static_cast<int>(stops_.size()));
}

void SliderRow::setKeyStep(int stops) {
    slider_->setSingleStep(stops);
    slider_->setPageStep(4 * stops);
}

void SliderRow::setLit(bool lit) {
    if (slider_->property("primary").toBool() != lit) {
        slider_->setProperty("primary", lit);
        slider_->update();
        caption_->setFont(textFont(13, lit ? QFont::DemiBold : QFont::Normal));
    }
}

void SliderRow::setMark(std::uint32_t value, const QString& caption, bool passed) {
    if (value == markValue_ && passed == markPassed_) {
        return;
    }
    markValue_ = value;
    markCaption_ = caption;
    markPassed_ = passed;
    setContentsMargins(0, 0, 0, markCaptionHeight);
    update();
}

void SliderRow::paintEvent(QPaintEvent* /*event*/) {
    if (markCaption_.isEmpty()) {
        return;
    }
    const QRect track = slider_->geometry();
    const int handle = slider_->style()->pixelMetric(QStyle::PM_SliderLength);
    const double x = track.left() + handle / 2.0 +
                     QStyle::sliderPositionFromValue(1, slider_->maximum(), positionOf(markValue_),
                                                     track.width() - handle);
    const QColor color = markPassed_ ? theme().key : theme().quiet;
    QPainter painter(this);
    painter.fillRect(QRectF(x - 1, track.top() + 1, 2, track.height() - 1), color);
    const double span = captionWidth(markCaption_, textFont(11));
    const double left = std::max(0.0, std::min(x - span / 2, width() - span));
    drawCaption(painter, {left, track.bottom() + 1.0, span, markCaptionHeight}, markCaption_, textFont(11),
                color);
}

} // namespace lamella
