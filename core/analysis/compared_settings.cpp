#include "analysis/compared_settings.h"

#include "base/units.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

namespace lamella {
namespace {

std::string ropeScalingText(const RopeScaling& scaling) {
    using enum RopeScaling::Kind;
    switch (scaling.kind) {
    case Linear:
        return fmt::format("linear ×{:g}", scaling.factor);
    case Llama3:
        return fmt::format("Llama 3 ×{:g} from {:g}, bands {:g} to {:g}", scaling.factor,
                           scaling.originalContext, scaling.lowFrequencyFactor, scaling.highFrequencyFactor);
    case Yarn:
        return fmt::format("YaRN ×{:g} from {:g}, turns {:g} to {:g}, magnitude {:g}", scaling.factor,
                           scaling.originalContext, scaling.betaSlow, scaling.betaFast, scaling.magnitude);
    case Divisors:
        return fmt::format("a table, up to ×{:g}", std::ranges::max(scaling.divisors));
    case None:
        break;
    }
    return "none";
}

std::string slidingWindowText(const ModelSpec& spec) {
    std::uint32_t windowed = 0;
    for (std::uint32_t layer = 0; layer < spec.layers; ++layer) {
        windowed += spec.windowOf(layer) != 0 ? 1 : 0;
    }
    return windowed == 0 ? "none" : fmt::format("{} in {} layers", formatCount(spec.slidingWindow), windowed);
}

std::vector<std::pair<std::string, std::string>> settingLinesOf(const ModelSetup& setup) {
    const Model& model = *setup.model;
    const ModelSpec& spec = model.spec;
    const auto yesOrNo = [](bool flag) { return flag ? "yes" : "no"; };
    std::uint64_t bytes = 0;
    for (const Weight& weight : model.weights) {
        bytes += weight.bytes();
    }
    std::set<std::string> ends;
    for (const TokenId id : model.endTokens) {
        ends.insert(model.tokenizer.displayPiece(id));
    }
    return {{"Weights", fmt::format("{}, {}", model.formatName(), formatBytes(bytes))},
            {"KV cache", std::string(nameOf(setup.options.cacheType()))},
            {"Arithmetic", setup.options.exact ? "exact" : "default"},
            {"Edited", yesOrNo(!setup.edits.empty())},
            {"Parameters", formatCount(parameterCount(spec))},
            {"Layers", formatCount(spec.layers)},
            {"Hidden width", formatCount(spec.hidden)},
            {"FFN width", formatCount(spec.ffn)},
            {"Query heads", formatCount(spec.heads)},
            {"KV heads", formatCount(spec.kvHeads)},
            {"Head size", formatCount(spec.headDim)},
            {"Vocabulary", formatCount(spec.vocab)},
            {"Trained context", formatCount(spec.trainedContext)},
            {"Architecture", spec.architecture},
            {"RoPE base", fmt::format("{:.9g}", spec.ropeTheta)},
            {"RoPE scaling", ropeScalingText(spec.ropeScaling)},
            {"Sliding window", slidingWindowText(spec)},
            {"Norm epsilon", fmt::format("{:g}", spec.normEpsilon)},
            {"Tied embeddings", yesOrNo(spec.tiedEmbeddings)},
            {"QKV bias", yesOrNo(spec.qkvBias)},
            {"QK norm", yesOrNo(spec.qkNorm)},
            {"Chat template", yesOrNo(model.chatTemplate.has_value())},
            {"End tokens", fmt::format("{}", fmt::join(ends, " "))}};
}

} // namespace

std::vector<ComparedSetting> settingsOf(const BySide<ModelSetup>& setups) {
    const auto first = settingLinesOf(setups.first);
    const auto second = settingLinesOf(setups.second);
    std::vector<ComparedSetting> settings;
    settings.reserve(first.size());
    for (std::size_t line = 0; line < first.size(); ++line) {
        settings.push_back({first[line].first, {first[line].second, second[line].second}});
    }
    std::ranges::stable_sort(settings, std::greater(), &ComparedSetting::differs);
    return settings;
}

CsvTable tableOf(const std::vector<ComparedSetting>& settings) {
    CsvTable table({"setting", "a", "b", "differs"});
    for (const ComparedSetting& setting : settings) {
        table.add({setting.name, setting.value.first, setting.value.second, setting.differs()});
    }
    return table;
}

} // namespace lamella
