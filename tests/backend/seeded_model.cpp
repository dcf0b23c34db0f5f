#include "seeded_model.h"

#include <QFloat16>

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

} // namespace

std::shared_ptr<Model> seededModel(const ModelSpec& spec, DType type, std::uint32_t seed) {
    auto model =
        std::make_shared<Model>(Model{.name = "seeded", .spec = spec, .weights = weightsOf(spec, type)});
    const auto storage = std::make_shared<std::vector<std::vector<std::byte>>>();
    std::mt19937 random(seed);
    for (Weight& weight : model->weights) {
        const float spread = 3 / std::sqrt(static_cast<float>(weight.columns));
        std::uniform_real_distribution<float> draw(weight.isVector ? 0.5F : -spread,
                                                   weight.isVector ? 1.5F : spread);
        std::vector<std::byte>& stored = storage->emplace_back();
        while (stored.size() < weight.bytes()) {
            appendValue(stored, type, draw(random));
        }
        weight.stored = stored;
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
