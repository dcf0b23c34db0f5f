#include "lab/compare_views.h"

#include "widgets/vector_strip.h"
#include "wording/core_text.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

QString driftText(double difference) {
    return (difference == 0 ? "0" : preciseText(100 * difference, 2)) + '%';
}

QString driftPlaceOf(TapId at) {
    const QString caption = coreText(infoOf(at.tap).caption);
    return infoOf(at.tap).inBlock ? LabText::tr("layer %1, %2").arg(at.layer).arg(caption) : caption;
}

QString driftSentences(const Drift& drift) {
    if (!drift.first) {
        return LabText::tr("This token’s values agree in every layer.");
    }
    QString text = LabText::tr("They first differ at %1, by %2.")
                       .arg(driftPlaceOf(drift.first->at), driftText(drift.first->difference));
    if (const auto& growth = drift.steepest) {
        text += (growth->isFeedForward
                     ? LabText::tr(" The FFN of layer %1 parts the streams most, from %2 to %3.")
                     : LabText::tr(" Attention in layer %1 parts the streams most, from %2 to %3."))
                    .arg(growth->layer)
                    .arg(driftText(growth->before), driftText(growth->after));
    }
    return text;
}

/// Every operation of a block if there is room, and otherwise the main ones.
std::vector<Tap> driftRowsIn(double height, const Drift& drift) {
    std::vector<Tap> taps;
    for (const Drift::Step& step : drift.steps) {
        if (step.at.layer == 0 && infoOf(step.at.tap).inBlock) {
            taps.push_back(step.at.tap);
        }
    }
    if (height / taps.size() >= 13) {
        return taps;
    }
    using enum Tap;
    if (height < 9 * 12) {
        return {Pattern, ResidualMid, Activation, ResidualOut};
    }
    return {RotatedQuery, RotatedKey, Value,          Pattern,    AttentionOut,
            ResidualMid,  Activation, FeedForwardOut, ResidualOut};
}

void drawDriftCell(Sketch& sketch, const QRectF& cell, const Drift& drift, TapId at, double full) {
    const double difference = drift.differenceAt(at).value_or(0);
    const double gap = cell.width() >= 6 ? 1 : 0;
    const QRectF box = cell.adjusted(0, 0, -gap, -1);
    sketch.fill(box, disagreementShade(full > 0 ? difference / full : 0), 2 * gap);
    if (const QString text = driftText(difference);
        cell.width() >= 48 && textWidth(text, figureFont(10)) <= box.width()) {
        sketch.text(box, text, theme().text, figureFont(10), Qt::AlignHCenter);
    }
    if (drift.first && drift.first->at == at) {
        sketch.outline(box, theme().accent, 2, 1.5);
    }
    sketch.spot(cell, [=](QPointF) {
        return Hint{box, LabText::tr("%1\nB’s values differ from A’s by %2 of their length")
                             .arg(driftPlaceOf(at), driftText(difference))};
    });
}

void drawDriftMap(Sketch& sketch, QRectF area, const Drift& drift, std::uint32_t layers) {
    constexpr double namesWidth = 140;
    QRectF axis = takeBottom(area, 14);
    const std::vector<Tap> taps = driftRowsIn(area.height(), drift);
    double full = 0;
    for (const Drift::Step& step : drift.steps) {
        if (std::ranges::count(taps, step.at.tap) != 0) {
            // Values as far apart as they are long have nothing left in common.
            full = std::max(full, std::min(step.difference, 1.0));
        }
    }
    sketch.text(takeLeft(axis, namesWidth), LabText::tr("full colour: %1").arg(driftText(full)),
                theme().quiet, textFont(10));
    const auto every = static_cast<std::uint32_t>(std::ceil(layers * 24 / axis.width()));
    for (std::uint32_t layer = 0; layer < layers; layer += every) {
        const QRectF cell = cellAcross(axis, layers, layer);
        sketch.text(cell.adjusted(-10, 0, 10, 0),
                    cell.width() >= 48 ? LabText::tr("layer %1").arg(layer) : QString::number(layer),
                    theme().quiet, textFont(10), Qt::AlignHCenter);
    }
    const double height = area.height() / taps.size();
    for (std::size_t index = 0; index < taps.size(); ++index) {
        const Tap tap = taps[index];
        QRectF row = takeTop(area, area.height() / (taps.size() - index));
        const bool isStream = tap == Tap::ResidualMid || tap == Tap::ResidualOut;
        sketch.text(takeLeft(row, namesWidth), coreText(infoOf(tap).caption),
                    isStream ? theme().text : theme().quiet, textFont(height >= 15 ? 11 : 10));
        for (std::uint32_t layer = 0; layer < layers; ++layer) {
            drawDriftCell(sketch, cellAcross(row, layers, layer), drift, {tap, layer}, full);
        }
    }
}

} // namespace

void drawDrift(Sketch& sketch, QRectF area, const CompareState& state) {
    const ModelSpec& spec = state.result->setups.first.model->spec;
    const Drift* drift = state.look && state.look->drift ? &*state.look->drift : nullptr;
    area = drawLabPanel(sketch, area);
    takeHeading(sketch, area, LabText::tr("Where their values drift apart"),
                drift == nullptr ? QString()
                                 : LabText::tr("embedding %1 → final norm %2")
                                       .arg(driftText(drift->differenceAt({Tap::Embedding}).value_or(0)),
                                            driftText(drift->differenceAt({Tap::FinalNorm}).value_or(0))));
    if (drift != nullptr) {
        takeSentences(sketch, area, driftSentences(*drift));
        drawDriftMap(sketch, area, *drift, spec.layers);
    } else if (!haveSameShapes(spec, state.result->setups.second.model->spec)) {
        drawMessage(
            sketch, area,
            LabText::tr("Their shapes differ, so a value inside one has no counterpart in the other."));
    } else if (state.isLooking) {
        drawMessage(sketch, area, LabText::tr("Following this token through both models…"));
    } else {
        sketch.link(area, LabText::tr("Follow this token through both models"), {}, state.lookCloser,
                    Qt::AlignHCenter);
    }
}

} // namespace lamella
