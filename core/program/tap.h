#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace lamella {

/// The places in the forward pass that a probe can name, in the order they are reached.
enum class Tap : std::uint8_t {
    Embedding,
    ResidualIn,
    AttentionNorm,
    Query,
    Key,
    Value,
    /// Only in a model with QK norm.
    NormedQuery,
    NormedKey,
    RotatedQuery,
    RotatedKey,
    Scores,
    Pattern,
    Mixed,
    AttentionOut,
    ResidualMid,
    FeedForwardNorm,
    Gate,
    Up,
    Activation,
    FeedForwardOut,
    ResidualOut,
    FinalNorm,
    Logits,
};
inline constexpr std::size_t tapCount = static_cast<std::size_t>(Tap::Logits) + 1;

enum class Axis : std::uint8_t { None, Hidden, Heads, KvHeads, HeadDim, Positions, Ffn, Vocab };

struct TapInfo {
    /// TransformerLens's name, without the `blocks.L.` in front.
    std::string_view name;
    std::string_view caption;
    /// `Axis::None` for a plain vector.
    Axis rows;
    Axis columns;
    bool inBlock;
};

const TapInfo& infoOf(Tap tap);

struct TapId {
    Tap tap = Tap::Embedding;
    /// 0 for a tap outside the blocks.
    std::uint32_t layer = 0;

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the generated `< 0` for a pointer comparison
    auto operator<=>(const TapId&) const = default;
};

/// For example `blocks.3.attn.hook_z`.
std::string nameOf(TapId id);

/// `[begin, end)`; everything by default.
struct Range {
    std::uint32_t begin = 0;
    std::uint32_t end = UINT32_MAX;

    bool contains(std::uint32_t value) const { return begin <= value && value < end; }
    bool operator==(const Range&) const = default;
};

} // namespace lamella
