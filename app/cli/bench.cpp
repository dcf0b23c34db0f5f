#include "analysis/benchmark.h"
#include "backend/gauge.h"
#include "base/platform.h"
#include "base/units.h"
#include "cli/model_options.h"
#include "cli/report.h"
#include "cli/task.h"
#include "cli/terminal.h"
#include "session/model_planner.h"

namespace lamella::cli {
namespace {

Fact measuredFact(std::string key, std::string label, std::optional<double> value, std::string_view unit,
                  double unitSize = 1) {
    return {std::move(key), jsonOrNull(value), std::move(label),
            value ? fmt::format("{:.1f} {}", *value / unitSize, unit) : ""};
}

Fact stepFact(const std::optional<StepCounts>& step) {
    if (!step) {
        return {"decode_step", Json()};
    }
    return {
        "decode_step",
        {{"dispatches", step->dispatches},
         {"barriers", step->barriers},
         {"submissions", step->submissions},
         {"weight_bytes", step->weightBytes},
         {"least_weight_bytes", step->leastWeightBytes},
         {"ahead", step->ahead}},
        "A step takes",
        fmt::format(
            "{:.0f} dispatches, {:.0f} barriers and {:.3f} times the file's matrices; {:.0f}% start early",
            step->dispatches, step->barriers, step->weightBytes / step->leastWeightBytes, 100 * step->ahead)};
}

BenchmarkWork readBenchmarkWork(const Arguments& arguments) {
    constexpr std::uint32_t maxRepeats = 10'000;
    BenchmarkWork work;
    work.promptTokens = arguments.count("--prompt-tokens", 0, maxContext).value_or(work.promptTokens);
    work.generatedTokens = arguments.count("--gen-tokens", 0, maxContext).value_or(work.generatedTokens);
    work.depth = arguments.count("--depth", 0, maxContext).value_or(work.depth);
    work.repeats = arguments.count("--repeat", 1, maxRepeats).value_or(work.repeats);
    if (work.promptTokens == 0 && work.generatedTokens == 0) {
        throw UsageError("With no prompt tokens and no generated tokens there is nothing to measure.");
    }
    return work;
}

Json profileJson(const std::vector<OperationTiming>& timings) {
    Json list = Json::array();
    for (const OperationTiming& timing : timings) {
        list.push_back({{"name", timing.name},
                        {"ms", 1000 * timing.seconds},
                        {"bytes", timing.bytes},
                        {"flops", 2 * timing.multiplyAdds}});
    }
    return list;
}

void printProfile(const std::string& title, const std::vector<OperationTiming>& timings) {
    double total = 0;
    for (const OperationTiming& timing : timings) {
        total += timing.seconds;
    }
    std::vector<Row> rows{{"", "", "", "", ""}, {title, "ms", "Share", "GB/s", "GFLOPS"}};
    for (const OperationTiming& timing : timings) {
        const auto rate = [&](std::uint64_t amount) {
            return amount == 0 || timing.seconds == 0 ? ""
                                                      : fmt::format("{:.1f}", amount / timing.seconds / 1e9);
        };
        rows.push_back({std::string(timing.name), fmt::format("{:.3f}", 1000 * timing.seconds),
                        fmt::format("{:.1f}%", 100 * timing.seconds / total), rate(timing.bytes),
                        rate(2 * timing.multiplyAdds)});
    }
    if (!timings.empty()) {
        printTable("<>>>>", rows);
    }
}

void runBench(const Arguments& arguments) {
    BenchmarkWork work = readBenchmarkWork(arguments);
    SessionOptions deviceSettings = readDeviceOptions(arguments);
    const auto model = openModel(arguments, TokenizerNeed::Optional);
    if (deviceSettings.context == 0 && work.contextNeeded() > model->spec.trainedContext) {
        deviceSettings.context = work.contextNeeded();
    }
    Session session = startSession(model, deviceSettings, work.contextNeeded());
    if (arguments.has("--limits") && session.memory().parts.size() > 1) {
        throw UsageError("--limits measures one device, and this model is split between two.");
    }
    const std::unique_ptr<Gauge> gauge =
        arguments.has("--limits") ? openGauge(session.device().id, deviceSettings.threads) : nullptr;
    work.gauge = gauge.get();
    Task task("Measuring", formatCount);
    const BenchmarkResult result = runBenchmark(session, work, task.progress());
    const bool profiles = arguments.has("--profile");
    const BenchmarkProfile profile =
        profiles ? runProfile(session, work, task.progress()) : BenchmarkProfile{};
    task.hideBar();
    printFacts(
        arguments,
        {{"device", session.device().name, "Device", whereItRuns(session)},
         measuredFact("prefill_tokens_per_s", "Prefill", result.prefillTokensPerSecond, "tokens/s"),
         measuredFact("decode_tokens_per_s", "Decode", result.decodeTokensPerSecond, "tokens/s"),
         measuredFact("inspect_ms", "Inspect a token", result.inspectMilliseconds, "ms"),
         measuredFact("inspect_decode_steps", "  which costs", result.inspectDecodeSteps, "decode steps"),
         measuredFact("prefill_flops", "Prefill multiplies at", result.prefillOperationsPerSecond, "GFLOPS",
                      1e9),
         measuredFact("peak_flops", "  float32 limit", result.peakOperationsPerSecond, "GFLOPS", 1e9),
         measuredFact("decode_bytes_per_s", "Decode reads at", result.decodeBytesPerSecond, "GB/s", 1e9),
         measuredFact("peak_bytes_per_s", "  limit", result.peakBytesPerSecond, "GB/s", 1e9),
         stepFact(result.step),
         bytesFact("peak_memory_bytes", "Peak memory", peakResidentBytes()),
         {"profile",
          profiles ? Json{{"prefill", profileJson(profile.prefill)}, {"decode", profileJson(profile.decode)}}
                   : Json()}});
    if (!wantsJson(arguments)) {
        printProfile("Prefill", profile.prefill);
        printProfile("A decode step", profile.decode);
    }
}

} // namespace

Command benchCommand() {
    const Options own{
        {"--prompt-tokens", "N", "Tokens to prefill; 0 skips it (default: 512)"},
        {"--gen-tokens", "N", "Tokens to decode; 0 skips it (default: 128)"},
        {"--depth", "N", "Tokens already in the cache (default: 0)"},
        {"--repeat", "N", "Rounds to take the median of (default: 3)"},
        {"--profile", "", "Also time each kind of operation"},
        {"--limits", "",
         "Also measure the device's bandwidth, and a processor's float32 peak; takes 1 GiB more"}};
    return {"bench",
            "Measure prefill, decode and inspection",
            {modelOption(), own, deviceOptions(), jsonOption()},
            runBench};
}

} // namespace lamella::cli
