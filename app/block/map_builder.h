#pragma once

#include "analysis/attention_map.h"
#include "base/token.h"

#include <map>
#include <memory>

namespace lamella {

class BlockState;

/// Builds the selected head's full attention map, a short engine job at a time, so that replies and clicks
/// get their turn. It advances only while the map is being drawn.
class MapBuilder {
public:
    explicit MapBuilder(BlockState& state) : state_(state) {}

    /// The map as far as it has come; null before its first rows.
    std::shared_ptr<const AttentionMap> advance();
    /// The part in view at its finest. Until that has been worked out, the last such part, or null.
    std::shared_ptr<const MapTile> detail(Range rows, Range columns);
    /// The tokens that the map is of.
    const Tokens& tokens() const { return tokens_; }

    bool isStopped() const { return isStopped_; }
    void setStopped(bool stopped);
    void forget();

private:
    using Queries = std::shared_ptr<const std::vector<float>>;
    struct Stretch;

    void followSelection();
    std::shared_ptr<const Stretch> nextStretch();

    BlockState& state_;
    Tokens tokens_;
    std::uint32_t layer_ = 0;
    std::uint32_t head_ = 0;
    /// Tells this map's jobs from an earlier one's.
    std::uint32_t serial_ = 0;
    std::uint32_t stride_ = 0;
    bool isStopped_ = false;
    std::shared_ptr<const AttentionMap> map_;
    std::shared_ptr<const MapTile> detail_;
    /// Every head's in this layer, by first position, so that another head needs no pass.
    std::map<std::uint32_t, Queries> queries_;
};

} // namespace lamella
