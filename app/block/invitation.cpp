#include "block/views.h"

#include "widgets/card.h"
#include "widgets/vector_strip.h"

#include <array>

namespace lamella {

void drawInvitation(Sketch& sketch, QRectF area) {
    paintCard(sketch.painter, area);
    QRectF middle(0, 0, 680, 250);
    middle.moveCenter(area.center().toPoint());
    sketch.text(takeTop(middle, 34, 4), QObject::tr("Open any token"), theme().text,
                textFont(24, QFont::DemiBold), Qt::AlignHCenter);
    sketch.text(
        takeTop(middle, 22, 36),
        QObject::tr("Send a message, then click a word to follow it through the model on its real numbers."),
        theme().quiet, textFont(14), Qt::AlignHCenter);

    const std::array<std::pair<QString, QColor>, 6> stages{{{"RMSNorm", theme().neutral},
                                                            {"Q, K, V", theme().query},
                                                            {"RoPE", theme().query},
                                                            {QObject::tr("Attention"), theme().accent},
                                                            {"SwiGLU", theme().feedForward},
                                                            {QObject::tr("Next word"), theme().text}}};
    const QRectF stops = takeTop(middle, 28, 4);
    const QRectF names = takeTop(middle, 20, 40);
    const auto stop = [&](std::uint32_t index) { return cellAcross(stops, stages.size(), index).center(); };
    sketch.line(stop(0), stop(stages.size() - 1), theme().line, 4);
    for (std::uint32_t index = 0; index < stages.size(); ++index) {
        sketch.dot(stop(index), 14, blend(theme().panel, stages[index].second, 0.2));
        sketch.dot(stop(index), 6, stages[index].second);
        sketch.text(cellAcross(names, stages.size(), index), stages[index].first, theme().text,
                    textFont(13, QFont::Medium), Qt::AlignHCenter);
    }
    sketch.text(
        takeTop(middle, 20),
        QObject::tr(
            "← →  token      ↑ ↓  step      Page Up, Page Down  layer      [ ]  head      Space  play"),
        theme().quiet, textFont(12), Qt::AlignHCenter);
}

} // namespace lamella
