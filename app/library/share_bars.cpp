#include "library/share_bars.h"

#include "base/letter_case.h"
#include "shell/theme.h"
#include "widgets/figures.h"

#include <QPainter>

#include <algorithm>
#include <array>

namespace lamella {
namespace {

constexpr int shareRowHeight = 26;

} // namespace

ShareBars::ShareBars(Division division, QWidget* parent) : QWidget(parent), division_(division) {
    setObjectName(division == Division::Parts ? "parameterSplit" : "formatSplit");
}

void ShareBars::setCard(const std::shared_ptr<const ModelCard>& card) {
    card_ = card;
    QStringList lines;
    for (const Row& row : rows()) {
        lines << QString("%1: %2, %3").arg(row.name, row.amount, percentText(row.fraction));
    }
    setAccessibleDescription(lines.join('\n'));
    setFixedHeight(static_cast<int>(lines.size()) * shareRowHeight);
    update();
}

std::vector<ShareBars::Row> ShareBars::rows() const {
    std::vector<Row> rows;
    if (card_ && division_ == Division::Parts) {
        const std::array names{tr("Embedding"), tr("Attention"), tr("FFN"), tr("Norms"), tr("Output")};
        const std::array colors{theme().neutral, theme().accent, theme().feedForward, theme().neutral,
                                theme().neutral};
        for (const auto& [part, share] : card_->parts) {
            const auto index = static_cast<std::size_t>(part);
            rows.push_back(
                {names.at(index), countText(share.parameters), share.parameterFraction, colors.at(index)});
        }
    } else if (card_) {
        for (const auto& [type, share] : card_->types) {
            rows.push_back({tr("%1 × %2").arg(formatText(type), countText(share.tensors)),
                            bytesText(share.bytes), share.byteFraction, theme().neutral});
        }
    }
    return rows;
}

void ShareBars::paintEvent(QPaintEvent* /*event*/) {
    constexpr int percentWidth = 44;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QRectF line(0, 0, width(), 17);
    for (const Row& row : rows()) {
        painter.setFont(textFont(12));
        painter.setPen(theme().text);
        painter.drawText(line, Qt::AlignVCenter, row.name);
        painter.setFont(figureFont(11));
        painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, percentText(row.fraction));
        painter.setPen(theme().quiet);
        painter.drawText(line.adjusted(0, 0, -percentWidth, 0), Qt::AlignVCenter | Qt::AlignRight,
                         row.amount);
        const QRectF track(0, line.bottom() + 1, width(), 4);
        painter.setPen(Qt::NoPen);
        painter.setBrush(blend(theme().panel, theme().line, 0.6));
        painter.drawRoundedRect(track, 2, 2);
        painter.setBrush(row.color);
        painter.drawRoundedRect(QRectF(track.topLeft(), QSizeF(std::max(2.0, row.fraction * width()), 4)), 2,
                                2);
        line.translate(0, shareRowHeight);
    }
}

QString formatText(DType type) {
    return QString::fromStdString(upperCase(nameOf(type)));
}

} // namespace lamella
