#pragma once

#include "base/dtype.h"

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

namespace lamella {

enum class WeightRole : std::uint8_t {
    Embedding,
    AttentionNorm,
    Query,
    Key,
    Value,
    QueryBias,
    KeyBias,
    ValueBias,
    QueryNorm,
    KeyNorm,
    AttentionOut,
    FeedForwardNorm,
    Gate,
    Up,
    Down,
    FinalNorm,
    Unembedding,
};

struct WeightId {
    WeightRole role = WeightRole::Embedding;
    /// 0 for a weight outside the blocks.
    std::uint32_t layer = 0;

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the generated `< 0` for a pointer comparison
    auto operator<=>(const WeightId&) const = default;
};

/// Where a head's dimension is kept, if its rotary pairs lie side by side.
constexpr std::uint32_t pairedIndex(std::uint32_t dimension, std::uint32_t headDim) {
    return dimension < headDim / 2 ? 2 * dimension : 2 * dimension - headDim + 1;
}

/// A matrix has a row for each output. A gain or a bias is a vector: one row.
struct Weight {
    WeightId id;
    std::uint32_t rows = 0;
    std::uint32_t columns = 0;
    DType type = DType::F32;
    bool isVector = false;
    /// Empty when the model is only being planned.
    std::span<const std::byte> stored;
    /// Whether `stored` is part of a MappedFile, whose pages can be let go once they are copied.
    bool mapped = false;
    /// The head size, if the file keeps each head's rotary pairs side by side, as GGUF does for Llama's Q and
    /// K.
    std::uint32_t pairedHeadDim = 0;
    /// Whether rows are only looked up in it, and no product reads it.
    bool lookupOnly = false;

    std::uint64_t rowBytes() const { return bytesOf(type, columns); }
    std::uint64_t bytes() const { return rows * rowBytes(); }

    /// Where the file keeps an output, counting in Hugging Face's order.
    std::uint32_t storedIndex(std::uint32_t output) const;
    std::span<const std::byte> storedRow(std::uint32_t row) const;
    std::vector<float> decodeRow(std::uint32_t row) const;
};

} // namespace lamella
