#include "memory/memory_bar.h"

#include "analysis/memory/running_cache.h"
#include "memory/captions.h"
#include "shell/theme.h"
#include "widgets/label.h"

#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <utility>
#include <vector>

namespace lamella {
namespace {

struct BarPhrase {
    QString text;
    QColor color;
};

std::vector<BarPhrase> barPhrases(const std::optional<OpenModel>& model, const MemoryUse& use) {
    if (!model || use.report.allocatedBytes == 0) {
        return {{MemoryText::tr("No model is loaded"), theme().quiet}};
    }
    const MemoryPlan& plan = use.report.plan;
    const RunningCache cache = runningCache(model->cache, model->context, use.cachedTokens);
    const QString dot = "  ·  ";
    const QString forks =
        plan.cacheBytes() > cache.pagedBytes
            ? MemoryText::tr(" + %1 in copies").arg(bytesText(plan.cacheBytes() - cache.pagedBytes))
            : QString();
    return {{MemoryText::tr("Weights %1").arg(bytesText(plan.weightBytes)) + dot, theme().quiet},
            {MemoryText::tr("Workspace %1").arg(bytesText(plan.workspaceBytes())), theme().feedForward},
            {dot, theme().quiet},
            {MemoryText::tr("KV cache %1").arg(bytesText(cache.usedBytes)) + forks, theme().value},
            {MemoryText::tr(", %1 when full").arg(bytesText(cache.fullBytes)), theme().quiet},
            {dot + MemoryText::tr("%1 a token").arg(bytesText(cache.bytesPerToken)), theme().quiet},
            {dot + MemoryText::tr("%1 of the device's %2")
                       .arg(bytesText(use.report.allocatedBytes), bytesText(model->device.memoryBytes)),
             theme().quiet}};
}

/// The track's end is a full context.
void paintBarSegments(QPainter& painter, const QRectF& track, const MemoryPlan& plan,
                      const RunningCache& cache) {
    const double perByte = track.width() / (plan.weightBytes + plan.workspaceBytes() + cache.fullBytes);
    double left = track.left();
    for (const auto& [bytes, color] :
         {std::pair(plan.weightBytes, theme().neutral), std::pair(plan.workspaceBytes(), theme().feedForward),
          std::pair(cache.usedBytes, theme().value)}) {
        const double length = bytes == 0 ? 0 : std::max(2.0, bytes * perByte);
        painter.fillRect(QRectF(left, track.top(), length, track.height()), color);
        left += length;
    }
}

} // namespace

MemoryBar::MemoryBar(QWidget* parent) : QWidget(parent) {
    setObjectName("memoryBar");
    setAccessibleName(MemoryText::tr("Memory"));
    setToolTip(
        plainTooltip(MemoryText::tr("What the open model takes. The track ends at a full "
                                    "context.\nWorkspace: the values of the pass that is running.\n"
                                    "KV cache: a key and a value for each token, in every layer.\nCopies: "
                                    "the cache of the chat without its edits, or of a tool at work.")));
    setFixedHeight(36);
    setUse({});
}

void MemoryBar::setModel(std::optional<OpenModel> model) {
    model_ = std::move(model);
    setUse({});
}

void MemoryBar::setUse(const MemoryUse& use) {
    use_ = use;
    QString spoken;
    for (const BarPhrase& phrase : barPhrases(model_, use_)) {
        spoken += phrase.text;
    }
    setAccessibleDescription(spoken);
    update();
}

void MemoryBar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().panel);
    painter.fillRect(0, 0, width(), 1, theme().line);
    const QFont font = textFont(12);
    QRectF line = QRectF(rect()).adjusted(16, 1, -16, 0);
    drawCaption(painter, line, accessibleName(), font, theme().quiet);

    const QRectF track(line.left() + captionWidth(accessibleName(), font) + 12, line.center().y() - 5.5,
                       std::clamp(width() - 960.0, 120.0, 420.0), 11);
    QPainterPath outline;
    outline.addRoundedRect(track, 3, 3);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme().line);
    painter.setBrush(theme().card);
    painter.drawPath(outline);
    if (model_ && use_.report.allocatedBytes > 0) {
        painter.setClipPath(outline);
        paintBarSegments(painter, track, use_.report.plan,
                         runningCache(model_->cache, model_->context, use_.cachedTokens));
        painter.setClipping(false);
    }

    line.setLeft(track.right() + 14);
    for (const BarPhrase& phrase : barPhrases(model_, use_)) {
        const double span = captionWidth(phrase.text, font);
        if (span > line.width()) {
            break;
        }
        drawCaption(painter, line, phrase.text, font, phrase.color);
        line.setLeft(line.left() + span);
    }
}

} // namespace lamella
