#include "block/map_builder.h"

#include "analysis/benchmark.h"
#include "base/units.h"
#include "block/block_state.h"
#include "conversation/transcript.h"

#include <algorithm>

namespace lamella {
namespace {

constexpr std::uint32_t shortestStride = 8;
constexpr std::uint32_t longestStride = 128;
/// About the longest that a click should wait behind one job.
constexpr double strideMilliseconds = 250;
constexpr std::uint64_t mostQueryBytes = 64 * mebibyte;

std::vector<Probe> hidingsIn(std::vector<Probe> edits, std::uint32_t layer) {
    std::erase_if(
        edits, [layer](const Probe& edit) { return edit.kind != ProbeKind::Hide || edit.at.layer != layer; });
    return edits;
}

} // namespace

struct MapBuilder::Stretch {
    std::shared_ptr<const AttentionMap> map;
    Queries queries;
    /// 0 when the queries were at hand.
    double passMilliseconds = 0;
};

void MapBuilder::forget() {
    tokens_.clear();
    queries_.clear();
    map_.reset();
    detail_.reset();
}

void MapBuilder::setStopped(bool stopped) {
    isStopped_ = stopped;
    state_.workings().drop(Workings::Topic::MapRows);
    emit state_.changed();
}

void MapBuilder::followSelection() {
    const Tokens& tokens = state_.inspection()->tokens;
    const bool isSamePass = layer_ == state_.layer() && sharedLength(tokens_, tokens) == tokens_.size();
    if (isSamePass && head_ == state_.head() && state_.trace().position < tokens_.size()) {
        return;
    }
    if (!isSamePass || tokens_.empty()) {
        queries_.clear();
        stride_ = shortestStride;
    }
    tokens_ = tokens;
    layer_ = state_.layer();
    head_ = state_.head();
    ++serial_;
    isStopped_ = false;
    map_.reset();
    detail_.reset();
}

std::shared_ptr<const MapBuilder::Stretch> MapBuilder::nextStretch() {
    const std::uint32_t first = map_ ? map_->done() : 0;
    const auto kept = queries_.find(first);
    const auto length = static_cast<std::uint32_t>(tokens_.size());
    return state_.workings().fromCache(
        Workings::Topic::MapRows, {serial_, first}, length,
        [first, length, before = map_, layer = layer_, head = head_, stride = stride_,
         queries = kept == queries_.end() ? nullptr : kept->second](
            const Inspection& at, Session& session, const Sequence& sequence, const Progress& progress) {
            const ModelSpec& spec = at.model->spec;
            const auto map = std::make_shared<AttentionMap>(
                before ? *before
                       : AttentionMap(session.cacheRows(sequence, layer, head / spec.headsPerKvHead(), false,
                                                        {0, std::min(length, session.context())}),
                                      spec.headDim, spec.windowOf(layer), hidingsIn(at.probes, layer)));
            Stretch stretch{map, queries};
            if (!queries) {
                stretch.passMilliseconds = millisecondsFor([&] {
                    stretch.queries = std::make_shared<const std::vector<float>>(
                        session.tapRows(sequence, {Tap::RotatedQuery, layer},
                                        {first, std::min(first + stride, map->length())}, progress));
                });
            }
            map->addRows(rowsOfHead(*stretch.queries, spec.heads, spec.headDim, head), progress);
            return stretch;
        });
}

std::shared_ptr<const AttentionMap> MapBuilder::advance() {
    followSelection();
    while (!isStopped_ && (!map_ || map_->done() < map_->length())) {
        const auto stretch = nextStretch();
        if (!stretch) {
            break;
        }
        const ModelSpec& spec = state_.spec();
        if (std::uint64_t{stretch->map->done()} * spec.heads * spec.headDim * sizeof(float) <=
            mostQueryBytes) {
            queries_[map_ ? map_->done() : 0] = stretch->queries;
        }
        map_ = stretch->map;
        if (const double taken = stretch->passMilliseconds; taken > 0) {
            stride_ = taken < strideMilliseconds / 2 ? stride_ * 2
                      : taken > strideMilliseconds   ? stride_ / 2
                                                     : stride_;
            stride_ = std::clamp(stride_, shortestStride, longestStride);
        }
    }
    return map_;
}

std::shared_ptr<const MapTile> MapBuilder::detail(Range rows, Range columns) {
    if (map_->overview().cellSize == 1 || (rows == map_->overview().rows && columns == rows)) {
        return nullptr;
    }
    const auto tile = state_.workings().fromWeights(
        Workings::Topic::MapTile,
        {serial_, std::clamp(map_->done(), rows.begin, rows.end), rows.begin, rows.end, columns.begin,
         columns.end},
        [map = map_, rows, columns](const Inspection&, const Progress& progress) {
            return map->tile(rows, columns, progress);
        });
    detail_ = tile ? tile : detail_;
    return detail_;
}

} // namespace lamella
