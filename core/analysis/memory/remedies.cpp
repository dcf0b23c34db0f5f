#include "analysis/memory/remedies.h"

#include "base/letter_case.h"
#include "base/wording.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

/// Each bit less doubles a value's rounding error, and so makes its square four times larger.
double roundingNoise(double bytesPerValue) {
    return std::pow(4.0, -8 * bytesPerValue);
}

/// Of the blocks' matrices, which is where a format's rounding is.
double bytesPerWeight(const WeightFormat& format) {
    double bytes = 0;
    double values = 0;
    for (const PlannedTensor& tensor : format.tensors()) {
        if (tensor.inBlock() && !tensor.weight.isVector) {
            bytes += static_cast<double>(format.bytesOf(tensor)) * tensor.copies;
            values += static_cast<double>(tensor.weight.rows) * tensor.weight.columns * tensor.copies;
        }
    }
    return bytes / values;
}

class RemedySearch {
public:
    explicit RemedySearch(const Scenario& scenario)
        : start_(scenario), usable_(scenario.budget.usableBytes()),
          sizer_(scenario.model, scenario.deployment), footprint_(sizer_.footprint(scenario.load)) {}

    std::vector<Remedy> run() && {
        if (footprint_.mostChats(usable_) < start_.load.chats) {
            narrowFormats();
            lightenLoad();
            if (found_.empty()) {
                narrowAndShorten();
            }
            if (start_.deployment.device == DeviceKind::Discrete) {
                addGpus();
            }
        }
        return std::move(found_);
    }

private:
    struct Formats {
        std::string weights;
        std::uint64_t weightBytes = 0;
        CacheFormat cache = CacheFormat::F16;
        double noise = 0;
    };

    bool offerIfFits(std::string change, const Scenario& changed) {
        const Footprint footprint = Sizer(changed.model, changed.deployment).footprint(changed.load);
        const bool fits = footprint.mostChats(usable_) >= changed.load.chats;
        if (fits) {
            found_.push_back({std::move(change), changed, footprint.fullest().totalBytes()});
        }
        return fits;
    }

    /// Each pair that is no wider than the present one, by its noise. The weights' counts twice, so that of
    /// two equal widths the cache goes first: that needs no other download.
    std::vector<Formats> narrowerFormats() const {
        using enum CacheFormat;
        const bool vllm = start_.deployment.runtime == Runtime::Vllm;
        std::vector<std::string> weights{sizer_.weightFormat(), "bf16"};
        if (vllm) {
            weights.insert(weights.end(), {"fp8", "awq"});
        } else {
            weights.insert(weights.end(), {"q8_0", "q6_k", "q5_k_m", "q4_k_m", "q3_k_m", "q2_k"});
        }

        const auto widthOf = [](CacheFormat format) { return cacheRowBytes(format, 256) / 256.0; };
        std::vector<Formats> pairs;
        for (const std::string& name : weights) {
            const WeightFormat format(start_.model, name);
            const std::uint64_t bytes = format.totalBytes();
            const double noise = 2 * roundingNoise(bytesPerWeight(format));
            for (const CacheFormat cache : {start_.load.cache, F16, vllm ? Fp8 : Q8_0}) {
                if ((&name == &weights.front() || bytes < footprint_.weightBytes) &&
                    (cache == start_.load.cache || widthOf(cache) < widthOf(start_.load.cache))) {
                    pairs.push_back({name, bytes, cache, noise + roundingNoise(widthOf(cache))});
                }
            }
        }
        std::ranges::stable_sort(pairs, {}, &Formats::noise);
        return pairs;
    }

    Scenario scenarioWith(const Formats& pair) const {
        Scenario changed = start_;
        changed.deployment.weightFormat = pair.weights;
        changed.load.cache = pair.cache;
        return changed;
    }

    std::string wordsFor(const Formats& pair) const {
        std::vector<std::string> words;
        if (pair.weights != sizer_.weightFormat()) {
            words.push_back(Core::tr("{} weights", upperCase(pair.weights)));
        }
        if (pair.cache != start_.load.cache) {
            words.push_back(Core::tr("{} cache", nameOf(pair.cache)));
        }
        return fmt::format("{}", fmt::join(words, " + "));
    }

    /// Where the weights alone are too large, and no format is enough either.
    void narrowAndShorten() {
        constexpr std::uint32_t workableTokens = 8192;
        for (const Formats& pair : narrowerFormats()) {
            if (pair.weightBytes / start_.deployment.gpus > usable_) {
                continue;
            }
            Scenario changed = scenarioWith(pair);
            changed.load.context =
                Sizer(changed.model, changed.deployment).longestContext(changed.load, usable_);
            if (changed.load.context >= std::min(workableTokens, start_.load.context / 2 + 1)) {
                offerIfFits(Core::tr("{} + {} tokens", wordsFor(pair), formatCount(changed.load.context)),
                            changed);
                return;
            }
        }
    }

    void narrowFormats() {
        std::vector<Formats> offered;
        for (const Formats& pair : narrowerFormats()) {
            const auto losesLess = [&](const Formats& other) {
                return other.weightBytes >= pair.weightBytes &&
                       cacheRowBytes(other.cache, 256) >= cacheRowBytes(pair.cache, 256);
            };
            if (std::ranges::any_of(offered, losesLess) ||
                pair.weightBytes / start_.deployment.gpus > usable_) {
                continue;
            }
            if (offerIfFits(wordsFor(pair), scenarioWith(pair))) {
                offered.push_back(pair);
            }
        }
    }

    void lightenLoad() {
        if (const std::uint32_t chats = footprint_.mostChats(usable_); chats > 0) {
            Scenario changed = start_;
            changed.load.chats = chats;
            offerIfFits(chats == 1 ? Core::tr("1 chat") : Core::tr("{} chats", formatCount(chats)), changed);
        }
        if (const std::uint32_t context = sizer_.longestContext(start_.load, usable_); context > 0) {
            Scenario changed = start_;
            changed.load.context = context;
            offerIfFits(Core::tr("{} tokens", formatCount(context)), changed);
        }
    }

    /// The fewest that do, with the present split or else the other.
    void addGpus() {
        const GpuSplit present = start_.deployment.split;
        const GpuSplit other = present == GpuSplit::Tensor ? GpuSplit::Layer : GpuSplit::Tensor;
        const std::uint64_t least = footprint_.weightBytes + footprint_.kvBytesWindowed;
        Scenario changed = start_;
        for (std::uint32_t gpus = start_.deployment.gpus + 1; gpus <= maxGpus; ++gpus) {
            for (const GpuSplit split : {present, other}) {
                changed.deployment.gpus = gpus;
                changed.deployment.split = split;
                const std::string change = split == present           ? Core::tr("{} GPUs", gpus)
                                           : split == GpuSplit::Layer ? Core::tr("{} GPUs by layer", gpus)
                                                                      : Core::tr("{} GPUs by tensor", gpus);
                if (least / gpus <= usable_ &&
                    std::ranges::binary_search(gpuChoices(start_.model, split), gpus) &&
                    offerIfFits(change, changed)) {
                    return;
                }
            }
        }
    }

    const Scenario& start_;
    std::uint64_t usable_;
    Sizer sizer_;
    Footprint footprint_;
    std::vector<Remedy> found_;
};

} // namespace

std::vector<Remedy> remediesFor(const Scenario& scenario) {
    return RemedySearch(scenario).run();
}

} // namespace lamella
