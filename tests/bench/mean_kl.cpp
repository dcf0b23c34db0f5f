// `lamella-mean-kl MODEL DEVICE IDS LOGITS...` prints, as a JSON list, mean KL divergences from exact float32
// arithmetic on the processor: of the device's prefill, of its decode, and of each file of raw float32
// logits.
#include "base/platform.h"
#include "session/session.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace lamella {
namespace {

Tokens idsIn(const std::string& list) {
    Tokens ids;
    std::istringstream stream(list);
    for (std::string id; std::getline(stream, id, ',');) {
        ids.push_back(static_cast<TokenId>(std::stoul(id)));
    }
    return ids;
}

std::vector<float> prefilledLogits(Session& session, const Tokens& ids) {
    std::vector<float> all;
    Sequence sequence;
    session.visitLogits(sequence, ids, [&](std::uint32_t /*position*/, std::span<const float> logits) {
        all.insert(all.end(), logits.begin(), logits.end());
    });
    return all;
}

std::vector<float> decodedLogits(Session& session, const Tokens& ids) {
    std::vector<float> all;
    Sequence sequence;
    for (const TokenId id : ids) {
        const std::span<const float> logits = session.decode(sequence, id);
        all.insert(all.end(), logits.begin(), logits.end());
    }
    return all;
}

/// In double precision throughout, since two good runs differ by less than a float resolves.
double logTotalOf(std::span<const float> logits) {
    const double highest = *std::ranges::max_element(logits);
    double total = 0;
    for (const float logit : logits) {
        total += std::exp(logit - highest);
    }
    return highest + std::log(total);
}

double meanKl(std::span<const float> reference, std::span<const float> other, std::size_t vocab) {
    if (other.size() != reference.size()) {
        throw Error(fmt::format("There are {} logits, and not {}.", other.size(), reference.size()));
    }
    double sum = 0;
    for (std::size_t row = 0; row < reference.size(); row += vocab) {
        const double referenceTotal = logTotalOf(reference.subspan(row, vocab));
        const double otherTotal = logTotalOf(other.subspan(row, vocab));
        for (std::size_t index = row; index < row + vocab; ++index) {
            const double expected = reference[index] - referenceTotal;
            sum += std::exp(expected) * (expected - (other[index] - otherTotal));
        }
    }
    if (!std::isfinite(sum)) {
        throw Error("Some logits are not finite.");
    }
    return sum * static_cast<double>(vocab) / static_cast<double>(reference.size());
}

} // namespace
} // namespace lamella

int main(int argc, char** argv) try {
    using namespace lamella;
    if (argc < 4) {
        throw Error("Give a model, a device, ids with commas between them, and any files of logits.");
    }
    const auto model = Model::open(argv[1], {}, TokenizerNeed::Optional);
    const Tokens ids = idsIn(argv[3]);
    const auto context = static_cast<std::uint32_t>(ids.size());
    const std::vector<float> reference = [&] {
        Session exact(model, {.device = "cpu", .context = context, .exact = true});
        return prefilledLogits(exact, ids);
    }();
    Session session(model, {.device = argv[2], .context = context, .gpuLayers = model->spec.layers});
    std::vector means{meanKl(reference, prefilledLogits(session, ids), model->spec.vocab),
                      meanKl(reference, decodedLogits(session, ids), model->spec.vocab)};
    for (const char* path : std::span(argv + 4, argv + argc)) {
        const MappedFile file(path);
        const std::span logits(reinterpret_cast<const float*>(file.bytes().data()),
                               file.bytes().size() / sizeof(float));
        means.push_back(meanKl(reference, logits, model->spec.vocab));
    }
    fmt::print("[{}]\n", fmt::join(means, ", "));
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
