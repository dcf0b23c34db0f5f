#include "block/step_parts.h"
#include "block/steps.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace lamella {
namespace {

struct SamplingSlider {
    QString name;
    double least;
    double most;
    /// How many places the value moves in.
    int decimals;
    double off;
    double value;
    void (*set)(Sampling&, double);
};

void drawSamplingSlider(Sketch& sketch, QRectF area, BlockState& state, const SamplingSlider& slider) {
    const QRectF whole = area;
    QRectF label = takeTop(area, 16);
    const bool isOff = slider.value == slider.off;
    const QString value = isOff && slider.decimals == 0 ? QObject::tr("off")
                                                        : QString::number(slider.value, 'f', slider.decimals);
    takeRight(label, sketch.text(label, value, isOff ? theme().quiet : theme().accent, figureFont(11),
                                 Qt::AlignRight));
    sketch.text(label, slider.name, theme().text, textFont(11));
    const QRectF track(area.left() + 5, std::round(area.center().y()) - 2, area.width() - 10, 4);
    const auto xOf = [&](double at) {
        return track.left() +
               track.width() * std::clamp((at - slider.least) / (slider.most - slider.least), 0.0, 1.0);
    };
    sketch.fill(track, theme().line, 2);
    sketch.fill(QRectF(QPointF(xOf(slider.off), track.top()), QPointF(xOf(slider.value), track.bottom()))
                    .normalized(),
                theme().accent, 2);
    sketch.dot({xOf(slider.value), track.center().y()}, 5.5, isOff ? theme().quiet : theme().accent);
    const double unit = std::pow(10, slider.decimals);
    const auto moveTo = [&state, slider, unit](double to) {
        Sampling sampling = state.sampling();
        slider.set(sampling, std::round(std::clamp(to, slider.least, slider.most) * unit) / unit);
        state.trySampling(sampling);
    };
    Hint hint{.box = whole.adjusted(-3, 0, 3, 0),
              .drag =
                  [moveTo, slider, track](QPointF point) {
                      moveTo(
                          std::lerp(slider.least, slider.most, (point.x() - track.left()) / track.width()));
                  },
              .nudge = [moveTo, slider, unit](int steps) { moveTo(slider.value + steps / unit); }};
    sketch.spot(area, [hint](QPointF) { return hint; });
}

} // namespace

void drawSamplingSliders(Sketch& sketch, QRectF area, BlockState& state) {
    const Sampling now = state.sampling();
    const std::array<SamplingSlider, 5> sliders{{
        {QObject::tr("Temperature"), 0, 2, 2, 1, now.temperature,
         [](Sampling& s, double to) { s.temperature = to; }},
        {QObject::tr("Top-k"), 0, 50, 0, 0, static_cast<double>(now.topK),
         [](Sampling& s, double to) { s.topK = to; }},
        {QObject::tr("Top-p"), 0, 1, 2, 1, now.topP, [](Sampling& s, double to) { s.topP = to; }},
        {QObject::tr("Min-p"), 0, 1, 2, 0, now.minP, [](Sampling& s, double to) { s.minP = to; }},
        {QObject::tr("Repetition penalty"), 1, 2, 2, 1, now.repetitionPenalty,
         [](Sampling& s, double to) { s.repetitionPenalty = to; }},
    }};
    QRectF heading = takeTop(area, 20, 2);
    sketch.text(heading, QObject::tr("Try it"), theme().text, textFont(12, QFont::DemiBold));
    if (state.isTryingSampling()) {
        sketch.link(
            heading, QObject::tr("Reset"), QObject::tr("Back to the settings that this token had"),
            [&state] { state.trySampling(std::nullopt); }, Qt::AlignRight);
    }
    const double height = std::min(std::floor(area.height() / sliders.size()), 44.0);
    for (const SamplingSlider& slider : sliders) {
        QRectF row = takeTop(area, height);
        drawSamplingSlider(sketch, takeTop(row, std::min(height, 32.0)), state, slider);
    }
}

} // namespace lamella
