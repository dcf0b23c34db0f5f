#include "operation_cases.h"

#include "float64_reference.h"
#include "llama/forward.h"
#include "program/fusion.h"
#include "rig.h"
#include "seeded_model.h"
#include "support/suite.h"

namespace lamella::test {
namespace {

constexpr double tolerance = 1e-5;
/// The most that rounding to half precision changes a weight of attention. Which way each goes depends on the
/// kernel's tiles, so the reference cannot follow.
constexpr double halfRounding = 1.0 / 2048;

bool isNearest(DType type, std::span<const float> stored, std::span<const float> exact) {
    if (type != DType::Q8_0) {
        return std::ranges::equal(stored, exact,
                                  [&](float kept, float value) { return kept == roundedTo(type, value); });
    }
    for (std::size_t i = 0; i < exact.size(); ++i) {
        const auto block = exact.subspan(i - i % 32, std::min<std::size_t>(32, exact.size() - (i - i % 32)));
        const float step =
            std::abs(std::ranges::max(block, {}, [](float value) { return std::abs(value); })) / 127;
        // Half a step, and what rounding the step itself to eleven bits does to 127 of them.
        if (!(std::abs(stored[i] - exact[i]) <= step * (0.5F + 127.0F / 2048))) {
            return false;
        }
    }
    return true;
}

void checkPass(Rig& rig, const Model& model, const OperationCase& given, PassKind kind,
               std::span<const PassRow> rows, PageTable pages) {
    Program plain = recordForward(model.spec, model.weights, kind, given.edits);
    const auto isCaptured = [&](TensorId id) {
        return given.capturesScores || !plain.tensors[id].perPosition;
    };
    for (TensorId tensor = 0; tensor < plain.tensors.size(); ++tensor) {
        if (isCaptured(tensor)) {
            plain.captures.push_back({.tensor = tensor});
        }
    }
    rig.run(given.fused ? fuse(plain, given.kvType) : plain, {.rows = rows, .sequences = {&pages, 1}});

    const CacheShape& shape = rig.cache();
    const std::vector<std::byte> cache = rig.read(pages);
    const auto cached = [&](std::uint32_t layer, bool value, std::uint32_t kvHead, std::uint32_t position) {
        std::vector<float> values(shape.headDim);
        decodeCacheRow(
            shape.type,
            std::span(cache).subspan(position / shape.pageTokens * shape.pageBytes() +
                                     shape.rowOffset(layer, value, kvHead, position % shape.pageTokens)),
            values);
        return values;
    };
    const Rounding attentionRounding =
        given.capturesScores ? Rounding::None : rig.backend().attentionRounding(kind, shape.headDim);
    // Every row of a short pass; in a long one, a spread that includes both ends.
    const auto step = static_cast<std::uint32_t>(rows.size() / 200 * 12 + 1);
    for (std::uint32_t next = 0; next < rows.size() + step - 1; next += step) {
        const auto row = std::min(next, static_cast<std::uint32_t>(rows.size() - 1));
        const std::uint32_t position = rows[row].position;
        const auto tensor = [&](TensorId id) { return rig.captured(id, row, position); };
        const Float64Reference reference{model,
                                         plain,
                                         rig.backend(),
                                         static_cast<std::uint32_t>(rows.size()),
                                         rows[row].token,
                                         position,
                                         tensor,
                                         cached,
                                         attentionRounding};
        for (const Operation& operation : plain.operations) {
            for (const auto& [id, expected] : std::visit(reference, operation)) {
                if (!isCaptured(id)) {
                    continue;
                }
                const bool roundsWeights =
                    std::holds_alternative<op::Attend>(operation) && attentionRounding == Rounding::Half;
                LAMELLA_VERIFY_CLOSE(tensor(id), expected, roundsWeights ? halfRounding : tolerance,
                                     fmt::format("tensor {} (operation kind {}) at position {}", id,
                                                 operation.index(), position));
            }
            const auto* store = std::get_if<op::Store>(&operation);
            for (std::uint32_t head = 0; store != nullptr && head < shape.kvHeads; ++head) {
                for (const bool value : {false, true}) {
                    const auto exact = tensor(value ? store->value : store->key)
                                           .subspan(std::size_t{head} * shape.headDim, shape.headDim);
                    QVERIFY(isNearest(shape.type, cached(store->layer, value, head, position), exact));
                }
            }
        }
    }
}

} // namespace

ModelSpec oneLayer(std::uint32_t hidden, std::uint32_t ffn, HeadShape heads, std::uint32_t vocab,
                   std::uint32_t window) {
    return {.layers = 1,
            .hidden = hidden,
            .ffn = ffn,
            .heads = heads.heads,
            .kvHeads = heads.kvHeads,
            .headDim = heads.headDim,
            .vocab = vocab,
            .slidingWindow = window};
}

ModelSpec withEveryOption(ModelSpec spec) {
    spec.qkvBias = true;
    spec.qkNorm = true;
    spec.ropeScaling = {
        .kind = RopeScaling::Kind::Yarn, .factor = 4, .originalContext = 64, .magnitude = 1.2};
    return spec;
}

std::vector<Probe> editsOfEveryKind(std::uint32_t hidden) {
    using enum ProbeKind;
    return {{.kind = Scale, .at = {Tap::Query}, .unit = 1, .factor = -2},
            {.kind = Zero, .at = {Tap::RotatedKey}, .positions = {3, 9}},
            {.kind = Hide, .at = {Tap::Scores}, .positions = {0, 2}},
            {.kind = Hide, .at = {Tap::Scores}, .positions = {10, 150}},
            {.kind = Hide, .at = {Tap::Scores}, .positions = {4}, .reach = 7},
            ablation(0, 2),
            {.kind = Replace, .at = {Tap::Gate}, .unit = 5, .values = {-120}},
            {.kind = Add,
             .at = {Tap::FeedForwardOut},
             .positions = {7},
             .values = std::vector<float>(hidden, 0.25F)}};
}

void checkCase(const OperationCase& given, BackendOptions options) {
    options.tunedFor = given.tunedFor;
    const auto model = seededModel(given.spec, given.weightTypes);
    std::vector<std::pair<PassKind, std::uint32_t>> passes;
    std::uint32_t context = 2;
    for (const std::uint32_t rows : given.prefills) {
        passes.emplace_back(PassKind::Prefill, rows);
        context += rows;
    }
    passes.insert(passes.end(), 2, {PassKind::Decode, 1});

    Rig rig(model, options, given.kvType, context);
    const auto pages = rig.newPages();
    const Tokens tokens = seededTokens(context, model->spec.vocab);
    std::uint32_t position = 0;
    for (const auto& [kind, rows] : passes) {
        checkPass(rig, *model, given, kind,
                  rig.rowsFor(std::span(tokens).subspan(position, rows), position, pages), pages);
        position += rows;
    }
}

void addOperationCases() {
    using enum DType;
    using enum DeviceKind;
    QTest::addColumn<OperationCase>("given");
    QTest::newRow("grouped") << OperationCase{
        oneLayer(96, 160, {6, 2, 16}, 80), {BF16}, F16, Software, {70, 5}};
    QTest::newRow("grouped, GPU sizes")
        << OperationCase{oneLayer(128, 1040, {8, 2, 64}, 80), {F16}, F16, Integrated, {140}};
    QTest::newRow("odd widths, one KV head, GPU sizes")
        << OperationCase{oneLayer(99, 173, {11, 1, 10}, 301), {BF16}, BF16, Discrete, {260, 3}};
    QTest::newRow("multi-head, unfused")
        << OperationCase{oneLayer(37, 50, {3, 3, 20}, 33), {F32}, F32, Software, {9}, {}, false};
    QTest::newRow("edits") << OperationCase{
        oneLayer(32, 24, {4, 2, 8}, 16), {F16}, F16, Software, {12, 150}, editsOfEveryKind(32)};
    QTest::newRow("bias, QK norm, q8_0 cache") << OperationCase{
        withEveryOption(oneLayer(32, 32, {4, 2, 80}, 16)), {Q8_0, BF16}, Q8_0, Software, {20}};
    QTest::newRow("bias, QK norm, unfused") << OperationCase{
        withEveryOption(oneLayer(32, 32, {4, 2, 8}, 16)), {F32}, Q8_0, Software, {5}, {}, false};
    QTest::newRow("K formats, GPU sizes") << OperationCase{oneLayer(256, 512, {4, 1, 64}, 16),
                                                           {Q6_K, Q4_K, Q3_K, Q5_K, Q2_K, IQ4_XS, Q6_K, Q4_K},
                                                           Q8_0,
                                                           Discrete,
                                                           {6}};
    QTest::newRow("formats of 32") << OperationCase{oneLayer(96, 160, {3, 1, 32}, 16),
                                                    {Q5_1, Q4_0, Q4_1, Q5_0, IQ4_NL, Q5_1, Q8_0, Q5_0},
                                                    F16,
                                                    Software,
                                                    {6}};
    QTest::newRow("past 65,535 workgroups")
        << OperationCase{oneLayer(8, 8, {1, 1, 8}, 262'201), {F32}, F16, Discrete};
    QTest::newRow("past one slice") << OperationCase{
        oneLayer(16, 16, {2, 1, 8}, 64), {F32}, F16, Software, {1000, 210}};
    QTest::newRow("window, wide heads")
        << OperationCase{oneLayer(24, 16, {2, 2, 256}, 64, 21), {F32}, F32, Software, {50, 4}};
}

} // namespace lamella::test
