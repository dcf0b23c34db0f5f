#include "memory/allocations.h"

#include "analysis/memory/sizing.h"
#include "backend/seeded_model.h"
#include "session/session.h"
#include "support/suite.h"

#include <random>

namespace lamella::test {

void verifyPlannedIsAllocated(const std::string& device) {
    constexpr int configurations = 50;
    std::mt19937 random(11);
    const auto upTo = [&](std::uint32_t most) { return static_cast<std::uint32_t>(1 + random() % most); };
    for (int round = 0; round < configurations; ++round) {
        // Each format in turn, alone or mixed with another. Rows are whole blocks of both.
        const std::vector types{
            static_cast<DType>(round % dtypeCount),
            static_cast<DType>(round % 3 == 0 ? random() % dtypeCount : round % dtypeCount)};
        const std::uint32_t block =
            std::max({formatOf(types[0]).blockValues, formatOf(types[1]).blockValues, 2U});
        const std::uint32_t widthStep = block == 2 ? 10 : block;
        ModelSpec spec{.layers = upTo(4),
                       .hidden = widthStep * upTo(block == 256 ? 1 : 5),
                       .ffn = widthStep * upTo(block == 256 ? 2 : 9),
                       .kvHeads = block == 256 ? 2 * upTo(2) : upTo(3),
                       .headDim = block == 256 ? 128 : 32 * upTo(3),
                       .vocab = 50 + upTo(900),
                       .trainedContext = 4096,
                       .tiedEmbeddings = upTo(2) == 1,
                       .qkvBias = upTo(3) == 1,
                       .qkNorm = upTo(3) == 1,
                       .slidingWindow = upTo(4) == 1 ? 16 + upTo(50) : 0};
        spec.heads = spec.kvHeads * upTo(3);
        const DType kvType = cacheTypes.at(round % cacheTypes.size());
        const ChatLoad load{1 + upTo(300), upTo(3), cacheFormatOf(kvType)};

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
