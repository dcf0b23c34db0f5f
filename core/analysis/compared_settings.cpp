#include "analysis/compared_settings.h"

#include "base/units.h"
#include "base/wording.h"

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
        return Core::tr("linear ×{:g}", scaling.factor);
    case Llama3:
        return Core::tr("Llama 3 ×{:g} from {:g}, bands {:g} to {:g}", scaling.factor,
                        scaling.originalContext, scaling.lowFrequencyFactor, scaling.highFrequencyFactor);
    case Yarn:
        return Core::tr("YaRN ×{:g} from {:g}, turns {:g} to {:g}, magnitude {:g}", scaling.factor,
                        scaling.originalContext, scaling.betaSlow, scaling.betaFast, scaling.magnitude);
    case Divisors:
        return Core::tr("a table, up to ×{:g}", std::ranges::max(scaling.divisors));
    case None:
        break;
    }
    return Core::tr("none");
}

std::string slidingWindowText(const ModelSpec& spec) {
    std::uint32_t windowed = 0;
    for (std::uint32_t layer = 0; layer < spec.layers; ++layer) {
        windowed += spec.windowOf(layer) != 0 ? 1 : 0;
    }
    return windowed == 0 ? Core::tr("none")
                         : Core::tr("{} in {} layers", formatCount(spec.slidingWindow), windowed);
}

std::vector<std::pair<std::string, std::string>> settingLinesOf(const ModelSetup& setup) {
    const Model& model = *setup.model;
    const ModelSpec& spec = model.spec;
    const auto yesOrNo = [](bool flag) { return flag ? Core::tr("yes") : Core::tr("no"); };
    std::uint64_t bytes = 0;
    for (const Weight& weight : model.weights) {
        bytes += weight.bytes();
    }
    std::set<std::string> ends;
    for (const TokenId id : model.endTokens) {
        ends.insert(model.tokenizer.displayPiece(id));
    }
    return {{Core::tr("Weights"), fmt::format("{}, {}", model.formatName(), formatBytes(bytes))},
            {Core::tr("KV cache"), std::string(nameOf(setup.options.cacheType()))},
            {Core::tr("Arithmetic"), setup.options.exact ? Core::tr("exact") : Core::tr("default")},
            {Core::tr("Edited"), yesOrNo(!setup.edits.empty())},
            {Core::tr("Parameters"), formatCount(parameterCount(spec))},
            {Core::tr("Layers"), formatCount(spec.layers)},
            {Core::tr("Hidden width"), formatCount(spec.hidden)},
            {Core::tr("FFN width"), formatCount(spec.ffn)},
            {Core::tr("Query heads"), formatCount(spec.heads)},
            {Core::tr("KV heads"), formatCount(spec.kvHeads)},
            {Core::tr("Head size"), formatCount(spec.headDim)},
            {Core::tr("Vocabulary"), formatCount(spec.vocab)},
            {Core::tr("Trained context"), formatCount(spec.trainedContext)},
            {Core::tr("Architecture"), spec.architecture},
            {Core::tr("RoPE base"), fmt::format("{:.9g}", spec.ropeTheta)},
            {Core::tr("RoPE scaling"), ropeScalingText(spec.ropeScaling)},
            {Core::tr("Sliding window"), slidingWindowText(spec)},
            {Core::tr("Norm epsilon"), fmt::format("{:g}", spec.normEpsilon)},
            {Core::tr("Tied embeddings"), yesOrNo(spec.tiedEmbeddings)},
            {Core::tr("QKV bias"), yesOrNo(spec.qkvBias)},
            {Core::tr("QK norm"), yesOrNo(spec.qkNorm)},
            {Core::tr("Chat template"), yesOrNo(model.chatTemplate.has_value())},
            {Core::tr("End tokens"), fmt::format("{}", fmt::join(ends, " "))}};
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
