#pragma once

#include "analysis/attribution.h"
#include "analysis/prediction.h"
#include "engine/replies.h"
#include "shell/selection.h"

#include <QObject>

#include <functional>
#include <map>
#include <stop_token>
#include <tuple>

namespace lamella {

/// What the Block page's views show: an inspection, the selection held inside it, and what was worked out
/// from them.
class BlockState : public QObject {
    Q_OBJECT

public:
    /// The values that a view singles out. Until one is picked, it shows the strongest.
    enum class Pick : std::uint8_t { Dimension, Projection, Pair, Neuron };

    BlockState(Selection& selection, QObject* parent);
    ~BlockState() override;

    void setInspection(std::shared_ptr<const Inspection> inspection);
    void setCache(const CacheShape& cache);
    void setCachedRow(CachedRow row);
    void selectMostTellingHead();
    void pick(Pick what, std::uint32_t index);

    Selection& selection() const { return selection_; }
    /// All that follows needs an inspection.
    bool isEmpty() const { return inspection_ == nullptr; }

    const Model& model() const { return *inspection_->model; }
    const ModelSpec& spec() const { return model().spec; }
    const Trace& trace() const { return inspection_->trace; }
    const std::optional<CacheShape>& cache() const { return cache_; }
    const Prediction& prediction() const { return prediction_; }
    const Attribution& attribution() const { return attribution_; }

    std::uint32_t layer() const;
    std::uint32_t head() const;
    std::uint32_t kvHead() const { return head() / spec().headsPerKvHead(); }
    std::uint32_t source() const;
    /// The selected layer's sliding window; 0 for none.
    std::uint32_t window() const { return spec().windowOf(layer()); }
    /// The earliest position that the window leaves in sight.
    std::uint32_t firstSource() const;
    std::optional<std::uint32_t> picked(Pick what) const;
    /// In the selected layer.
    const TensorView& at(Tap tap) const { return trace().at(tap, layer()); }
    QString labelAt(std::uint32_t position) const;
    QString quotedPrediction() const;

    /// The key at `source()`; empty until the cache has answered.
    std::span<const float> sourceKey() const;
    /// The selected layer's; null while a large model's weights are being read.
    const HeadParts* headParts();
    bool isSearching() const { return searching_; }

signals:
    void changed();
    void cachedRowWanted(std::uint32_t layer, std::uint32_t kvHead, std::uint32_t position);

private:
    using RowPlace = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>;
    using Job = std::function<std::function<void()>(const Progress&)>;

    void refresh();
    RowPlace wantedRow() const { return {layer(), kvHead(), source()}; }
    /// Runs `job`, and on this thread what it returns: at once for a small model, else in the background.
    void readWeights(std::stop_source& stop, Job job);

    Selection& selection_;
    std::shared_ptr<const Inspection> inspection_;
    std::optional<CacheShape> cache_;
    Prediction prediction_;
    Attribution attribution_;
    std::map<Pick, std::uint32_t> picks_;
    std::optional<RowPlace> askedRow_;
    std::vector<float> cachedKey_;
    std::optional<std::uint32_t> partsLayer_;
    std::shared_ptr<const HeadParts> parts_;
    bool searching_ = false;
    std::stop_source partsStop_;
    std::stop_source searchStop_;
};

} // namespace lamella
