#include "memory/allocations.h"

#include "analysis/memory/sizing.h"
#include "backend/seeded_model.h"
#include "session/session.h"
#include "support/suite.h"

#include <random>

namespace lamella::test {

namespace {

/// All that a shader is compiled for.
struct SeededBlock {
    std::vector<DType> types;
    ModelSpec spec;
    DType kvType = DType::F16;
};

std::uint32_t drawUpTo(std::mt19937& random, std::uint32_t most) {
    return static_cast<std::uint32_t>(1 + random() % most);
}

/// Each format in turn, alone or mixed with another. Rows are whole blocks of both.
SeededBlock seededBlock(std::uint32_t index) {
    std::mt19937 random(index);
    const auto upTo = [&](std::uint32_t most) { return drawUpTo(random, most); };
    const auto first = static_cast<DType>(std::size_t{4} * index % dtypeCount);
    const DType second = index % 3 == 2 ? static_cast<DType>(random() % dtypeCount) : first;
    const std::uint32_t values = std::max(formatOf(first).blockValues, formatOf(second).blockValues);
    const bool wide = values == 256;
    const std::uint32_t widthStep = values == 1 ? 10 : values;
    ModelSpec spec{.hidden = widthStep * upTo(wide ? 1 : 5),
                   .ffn = widthStep * upTo(wide ? 2 : 9),
                   .kvHeads = wide ? 2 : upTo(3),
                   .headDim = wide ? 128 : 32 * upTo(3),
                   .vocab = 50 + upTo(900),
                   .trainedContext = 4096,
                   .qkvBias = upTo(3) == 1,
                   .qkNorm = upTo(3) == 1,
                   .slidingWindow = upTo(4) == 1 ? 16 + upTo(50) : 0};
    spec.heads = spec.kvHeads * upTo(wide ? 2 : 3);
    return {{first, second}, spec, cacheTypes.at(index % cacheTypes.size())};
}

} // namespace

void verifyPlannedIsAllocated(const std::string& device, std::uint32_t blocks) {
    constexpr std::uint32_t configurations = 50;
    std::mt19937 random(11);
    for (std::uint32_t round = 0; round < configurations; ++round) {
        auto [types, spec, kvType] = seededBlock(round % blocks);
        spec.layers = drawUpTo(random, 4);
        spec.tiedEmbeddings = drawUpTo(random, 2) == 1;
        const ChatLoad load{1 + drawUpTo(random, 200), drawUpTo(random, 3), cacheFormatOf(kvType)};

        const auto model = seededModel(spec, types);
        Session session(model, {.device = device, .threads = 1, .context = load.context, .kvType = kvType});
        const Tokens tokens = seededTokens(load.context, spec.vocab);
        std::vector<Sequence> chats(load.chats);
        for (Sequence& chat : chats) {
            session.prefill(chat, tokens);
        }
        session.inspect(chats.back(), tokens, load.context - 1);

        const Sizer sizer(plannedModelOf("seeded", spec, model->weights, "mixed"),
                          {.device = session.device().kind});
        QVERIFY(sizer.estimateReasons(load).empty());
        const std::uint64_t planned = sizer.footprint(load).totalBytes();
        const std::uint64_t allocated = session.memory().allocatedBytes;
        QVERIFY2(
            planned == allocated,
            fmt::format("configuration {}: {} planned, {} allocated", round, planned, allocated).c_str());
    }
}

} // namespace lamella::test
