#include "memory/scenario_sliders.h"

#include "memory/captions.h"
#include "memory/slider_row.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace lamella {
namespace {

std::vector<std::uint32_t> evenStops(std::uint32_t step, std::uint32_t last) {
    std::vector<std::uint32_t> stops;
    for (std::uint32_t value = step; value <= last; value += step) {
        stops.push_back(value);
    }
    return stops;
}

std::vector<std::uint32_t> logarithmicStops(std::uint32_t first, std::uint32_t last,
                                            std::uint32_t perDoubling) {
    std::vector<std::uint32_t> stops;
    for (std::uint32_t value = first; value <= last;
         value += std::max(1U, std::bit_floor(value) / perDoubling)) {
        stops.push_back(value);
    }
    return stops;
}

} // namespace

ScenarioSliders::ScenarioSliders(ScenarioEditor& editor) : editor_(editor) {
    using enum Factor;
    add(Layers, "layers", MemoryText::tr("Layers"), evenStops(1, 128), 1024);
    add(Heads, "heads", MemoryText::tr("Query heads"), evenStops(1, 128), 1024);
    add(KvHeads, "kvHeads", MemoryText::tr("KV heads"), {1}, 1024);
    add(HeadDim, "headDim", MemoryText::tr("Head size"), evenStops(8, 256), 512);
    add(Context, "context", MemoryText::tr("Context"), logarithmicStops(128, mebibyte, 8), maxContext);
    add(Chats, "chats", MemoryText::tr("Concurrent chats"), logarithmicStops(1, 256, 4), 4096);
    add(Hidden, "hidden", MemoryText::tr("Hidden width"), logarithmicStops(64, 32'768, 8), 65'536);
    add(Ffn, "ffn", MemoryText::tr("FFN width"), logarithmicStops(128, 131'072, 8), 131'072);
    add(Vocab, "vocab", MemoryText::tr("Vocabulary"), logarithmicStops(1024, 524'288, 8), 2 * mebibyte);
    add(PageSize, "pageSize", MemoryText::tr("Tokens in a page"), logarithmicStops(1, 16'384, 1),
        maxPageTokens);
    add(Usable, "usable", MemoryText::tr("Usable share, %"), evenStops(1, 100), 100);
    add(Gpus, "gpus", MemoryText::tr("GPUs"), {1}, maxGpus);
}

void ScenarioSliders::add(Factor factor, const QString& name, const QString& caption,
                          std::vector<std::uint32_t> stops, std::uint32_t limit) {
    auto* row = rows_[factor] = new SliderRow(name, caption, std::move(stops));
    row->onSlide = [this, factor](std::uint32_t value) {
        // Query heads move in whole groups, so that a drag leaves the KV heads where they are.
        const std::uint32_t group = editor_.wantedKvHeads();
        const std::uint32_t step = factor == Factor::Heads && value > group ? group : 1;
        editor_.setCount(factor, (value + step / 2) / step * step);
    };
    row->onType = [this, factor, caption, limit](QString typed) {
        const std::uint64_t value =
            parseCount((factor == Factor::Usable ? typed.remove('%') : typed).toStdString()).value_or(0);
        if (value == 0 || value > limit) {
            editor_.onSettled(
                factor,
                MemoryText::tr("%1: type a whole number from 1 to %2.").arg(caption, countText(limit)));
        } else {
            editor_.setCount(factor, static_cast<std::uint32_t>(value));
        }
    };
}

void ScenarioSliders::showScenario(Factor lit) {
    constexpr std::uint32_t mostGpusOnSlider = 32;
    const Scenario& scenario = editor_.scenario();
    const PlannedModel& model = scenario.model;
    row(Factor::Heads)->setKeyStep(static_cast<int>(editor_.wantedKvHeads()));
    row(Factor::KvHeads)->setStops(kvHeadChoices(model.spec.heads));
    // A latent cache depends on neither.
    row(Factor::KvHeads)->setEnabled(!model.latent);
    row(Factor::HeadDim)->setEnabled(!model.latent);
    row(Factor::Ffn)
        ->setCaption(model.experts ? MemoryText::tr("Each expert's FFN") : MemoryText::tr("FFN width"));
    std::vector<std::uint32_t> gpus = gpuChoices(model, scenario.deployment.split);
    gpus.erase(std::ranges::upper_bound(gpus, mostGpusOnSlider), gpus.end());
    row(Factor::Gpus)->setStops(std::move(gpus));

    const std::uint32_t trained = model.spec.trainedContext;
    const bool pastTraining = scenario.load.context > trained;
    const QString mark =
        pastTraining ? MemoryText::tr("past the trained %1: may not work") : MemoryText::tr("trained to %1");
    row(Factor::Context)->setMark(trained, mark.arg(shortCountCaption(trained)), pastTraining);
    for (const auto& [factor, slider] : rows_) {
        slider->setValue(editor_.count(factor));
        slider->setLit(factor == lit);
    }
}

} // namespace lamella
