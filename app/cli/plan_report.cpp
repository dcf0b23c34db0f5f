#include "cli/plan_report.h"

#include "analysis/memory/memory_outlook.h"
#include "analysis/memory/remedies.h"
#include "base/letter_case.h"
#include "cli/report.h"

#include <fmt/ranges.h>

namespace lamella::cli {
namespace {

/// Shown to people only where it says something.
Fact factIf(bool shown, Fact fact) {
    fact.shown = shown ? fact.shown : "";
    return fact;
}

std::vector<Fact> loadFacts(const MemoryAnswers& answers) {
    const auto& [model, deployment, load, budget] = answers.scenario;
    const std::uint32_t trained = model.spec.trainedContext;
    const std::string caution = load.context > trained ? ", past the trained " + formatCount(trained) : "";
    const std::string figures =
        answers.estimateReasons.empty()
            ? "exact"
            : fmt::format("an estimate ({})", fmt::join(answers.estimateReasons, ", "));
    return {{"name", model.name, "Model", model.name},
            countFact("parameters", "Parameters", answers.parameters.total),
            factIf(model.experts.has_value(),
                   countFact("parameters_active", "  active", answers.parameters.active)),
            {"runtime", nameOf(deployment.runtime)},
            {"estimate", !answers.estimateReasons.empty(), "Figures", figures},
            {"estimate_reasons", answers.estimateReasons},
            {"context", load.context, "Context", formatCount(load.context) + " tokens" + caution},
            {"trained_context", trained},
            countFact("batch", "Chats", load.chats),
            {"page_size", answers.footprint.pageTokens, "Page",
             formatCount(answers.footprint.pageTokens) + " tokens"}};
}

std::vector<Fact> sizeFacts(const Sizer& sizer, const MemoryAnswers& answers) {
    const Footprint& footprint = answers.footprint;
    const GpuShare sum = footprint.sum();
    const std::string_view cache = nameOf(answers.scenario.load.cache);
    return {
        {"weight_type", sizer.weightFormat()},
        {"weight_bytes", footprint.weightBytes, "Weights",
         fmt::format("{} in {}", formatBytes(footprint.weightBytes), upperCase(sizer.weightFormat()))},
        factIf(sum.weightBytes > footprint.weightBytes,
               bytesFact("weight_bytes_held", "  with copies", sum.weightBytes)),
        {"kv_type", cache},
        {"kv_bytes", footprint.kvBytes, "KV cache",
         fmt::format("{} in {}, {} a token", formatBytes(footprint.kvBytes), cache,
                     formatBytes(footprint.bytesPerToken))},
        {"kv_bytes_per_token", footprint.bytesPerToken},
        factIf(footprint.kvBytesWindowed < footprint.kvBytes,
               bytesFact("kv_bytes_windowed", "  if windowed", footprint.kvBytesWindowed)),
        factIf(sum.cacheBytes != footprint.kvBytes, bytesFact("kv_bytes_paged", "  as held", sum.cacheBytes)),
        factIf(sum.wasteBytes() > 0, bytesFact("page_waste_bytes", "  page waste", sum.wasteBytes())),
        bytesFact("workspace_bytes", "Workspace", sum.workspaceBytes),
        bytesFact("total_bytes", "Total", sum.totalBytes())};
}

std::vector<Fact> gpuFacts(const Sizer& sizer, const Footprint& footprint) {
    Json gpus = Json::array();
    std::vector<Fact> lines;
    for (const GpuHolding& gpu : holdingsOf(sizer, footprint)) {
        const GpuShare& share = gpu.share;
        const std::string cache = sizer.model().latent
                                      ? "a latent cache"
                                      : fmt::format("{} KV head{}", gpu.kvHeads, gpu.kvHeads == 1 ? "" : "s");
        lines.push_back(
            {"",
             {},
             fmt::format("  GPU {}", gpus.size()),
             fmt::format("{}: layers {} to {}, {}{}", formatBytes(share.totalBytes()), gpu.layers.begin,
                         gpu.layers.end - 1, cache,
                         gpu.kvCopies == 1 ? "" : fmt::format(" copied to {} GPUs", gpu.kvCopies))});
        gpus.push_back({{"first_layer", gpu.layers.begin},
                        {"layers", gpu.layers.end - gpu.layers.begin},
                        {"kv_heads", gpu.kvHeads},
                        {"kv_copies", gpu.kvCopies},
                        {"weight_bytes", share.weightBytes},
                        {"kv_bytes", share.kvBytes},
                        {"kv_bytes_paged", share.cacheBytes},
                        {"workspace_bytes", share.workspaceBytes},
                        {"total_bytes", share.totalBytes()}});
    }
    if (gpus.size() == 1) {
        lines.clear();
    }
    lines.push_back({"split", nameOf(sizer.deployment().split)});
    lines.push_back({"gpu_bytes", footprint.fullest().totalBytes()});
    lines.push_back({"gpus", gpus});
    return lines;
}

std::vector<Fact> sharingFacts(const MemoryAnswers& answers) {
    Json choices = Json::array();
    for (const SharingChoice& choice : answers.sharing) {
        choices.push_back({{"kv_heads", choice.kvHeads == 0 ? Json() : Json(choice.kvHeads)},
                           {"kv_bytes", choice.kvBytes},
                           {"step_bytes", choice.stepBytes},
                           {"tokens_per_s_ceiling", choice.tokensPerSecond}});
    }
    const SharingChoice& own = answers.ownSharing();
    const SharingChoice& multiHead = answers.sharing.front();
    const std::uint64_t bandwidth = answers.scenario.budget.bandwidth;
    return {
        {"bandwidth", bandwidth},
        {"step_bytes", own.stepBytes},
        {"tokens_per_s_ceiling", own.tokensPerSecond, "Speed ceiling",
         fmt::format("{} tokens/s for each chat, an estimate: a step reads {} at {} GB/s",
                     formatRate(own.tokensPerSecond), formatBytes(own.stepBytes),
                     formatCount(bandwidth / gigabytePerSecond))},
        factIf(!multiHead.current, {"sharing", choices, "As multi-head",
                                    fmt::format("{} of cache, {} tokens/s", formatBytes(multiHead.kvBytes),
                                                formatRate(multiHead.tokensPerSecond))}),
        {"copied_layer_bytes", answers.copiedLayerBytes}};
}

std::vector<Fact> budgetFacts(const MemoryAnswers& answers) {
    const Budget& budget = answers.scenario.budget;
    const std::uint32_t trained = answers.scenario.model.spec.trainedContext;
    std::vector<Fact> facts{
        {"budget_bytes", budget.bytes, "Budget",
         formatBytes(budget.bytes) + (answers.footprint.gpus.size() == 1 ? "" : " for each GPU")},
        factIf(budget.usableBytes() != budget.bytes,
               bytesFact("usable_bytes", "  usable", budget.usableBytes())),
        {"fits", answers.fits, "Fits", answers.fits ? "yes" : "no"},
        {"max_context", answers.longestContext, "Longest context",
         formatCount(answers.longestContext) + " tokens" +
             (answers.longestContext > trained ? ", past the trained " + formatCount(trained) : "")},
        countFact("max_batch", "Most chats", answers.mostChats)};
    Json remedies = Json::array();
    for (const Remedy& remedy : remediesFor(answers.scenario)) {
        const auto& [model, deployment, load, unchanged] = remedy.scenario;
        facts.push_back({"",
                         {},
                         remedies.empty() ? "Would fit with" : "  or",
                         fmt::format("{} ({})", remedy.change, formatBytes(remedy.gpuBytes))});
        remedies.push_back(
            {{"change", remedy.change},
             {"weight_type", deployment.weightFormat.empty() ? model.format : deployment.weightFormat},
             {"kv_type", nameOf(load.cache)},
             {"context", load.context},
             {"batch", load.chats},
             {"gpus", deployment.gpus},
             {"split", nameOf(deployment.split)},
             {"gpu_bytes", remedy.gpuBytes}});
    }
    facts.push_back({"remedies", remedies});
    return facts;
}

} // namespace

void printPlan(const Arguments& arguments, const Scenario& scenario, bool hasBudget) {
    const Sizer sizer(scenario.model, scenario.deployment);
    const MemoryAnswers answers = answersFor(sizer, scenario);
    std::vector<Fact> facts;
    for (const std::vector<Fact>& group :
         {loadFacts(answers), sizeFacts(sizer, answers), gpuFacts(sizer, answers.footprint),
          sharingFacts(answers), hasBudget ? budgetFacts(answers) : std::vector<Fact>()}) {
        facts.insert(facts.end(), group.begin(), group.end());
    }
    // A fact with no key repeats, for people, one entry of a list.
    std::erase_if(facts, [&](const Fact& fact) { return fact.key.empty() && wantsJson(arguments); });
    printFacts(arguments, facts);
}

} // namespace lamella::cli
