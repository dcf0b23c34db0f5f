#include "seeded_model.h"

#include <QFloat16>

#include <algorithm>
#include <bit>
#include <random>

namespace lamella::test {
namespace {

void appendValue(std::vector<std::byte>& stored, DType type, float value) {
    const auto append = [&](auto number) {
        const auto bytes = std::as_bytes(std::span(&number, 1));
        stored.insert(stored.end(), bytes.begin(), bytes.end());
    };
    if (type == DType::F32) {
        append(value);
    } else if (type == DType::F16) {
        append(qfloat16(value));
    } else {
        append(static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(value) >> 16U));
    }
}

/// Random bytes, drawn again until their scales give values of about the wanted size.
void appendBlock(std::vector<std::byte>& stored, DType type, float spread, std::mt19937& random) {
    std::vector<std::byte> block(formatOf(type).blockBytes);
    std::vector<float> values(formatOf(type).blockValues);
    const auto within = [&](float limit) {
        return std::ranges::all_of(values, [&](float value) { return std::abs(value) < limit; });
    };
    do {
        std::ranges::generate(block, [&] { return static_cast<std::byte>(random()); });
        decode(type, block, values);
    } while (!within(4 * spread) || within(spread / 8));
    stored.insert(stored.end(), block.begin(), block.end());
}

} // namespace

std::shared_ptr<Model> seededModel(const ModelSpec& spec, DType type) {
    return seededModel(spec, std::span(&type, 1));
}

std::shared_ptr<Model> seededModel(const ModelSpec& spec, std::span<const DType> types) {
    auto model = std::make_shared<Model>(
        Model{.name = "seeded", .spec = spec, .weights = weightsOf(spec, types.front())});
    const auto storage = std::make_shared<std::vector<std::vector<std::byte>>>();
    std::mt19937 random(1);
    std::size_t matrices = 0;
    for (Weight& weight : model->weights) {
        weight.type = weight.isVector ? weight.type : types[matrices++ % types.size()];
        const float spread = 3 / std::sqrt(static_cast<float>(weight.columns));
        std::uniform_real_distribution<float> draw(weight.isVector ? 0.5F : -spread,
                                                   weight.isVector ? 1.5F : spread);
        std::vector<std::byte>& stored = storage->emplace_back();
        while (stored.size() < weight.bytes()) {
            if (isQuantised(weight.type)) {
                appendBlock(stored, weight.type, spread, random);
            } else {
                appendValue(stored, weight.type, draw(random));
            }
        }
        weight.stored = stored;
        // As in a Llama's GGUF file.
        weight.pairedHeadDim =
            weight.id.role == WeightRole::Key || weight.id.role == WeightRole::KeyBias ? spec.headDim : 0;
    }
    model->files = storage;
    return model;
}

Tokens seededTokens(std::size_t count, std::uint32_t vocab, std::uint32_t seed) {
    std::mt19937 random(seed);
    Tokens tokens(count);
    for (TokenId& token : tokens) {
        token = random() % vocab;
    }
    return tokens;
}

float roundedTo(DType type, float value) {
    if (type == DType::F32) {
        return value;
    }
    int exponent = 0;
    std::frexp(value, &exponent);
    const int lastBit = type == DType::F16 ? std::max(exponent - 11, -24) : exponent - 8;
    return std::ldexp(std::nearbyint(std::ldexp(value, -lastBit)), lastBit);
}

} // namespace lamella::test
