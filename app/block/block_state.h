#pragma once

#include "analysis/attribution.h"
#include "analysis/prediction.h"
#include "block/cursor.h"
#include "block/map_builder.h"
#include "block/workings.h"
#include "widgets/head_badges.h"

namespace lamella {

/// What the Block page's views show: an inspection, the selection held inside it, and what was worked out
/// from them.
class BlockState : public QObject {
    Q_OBJECT

public:
    enum class AttentionView : std::uint8_t { AllHeads, OneHead, FullMap };

    BlockState(Selection& selection, QObject* parent);

    void setInspection(std::shared_ptr<const Inspection> inspection);
    void setCache(const CacheShape& cache);
    /// Null until the inspected model's are known.
    void setHeadScores(std::shared_ptr<const HeadScores> scores);
    void selectMostTellingHead();
    void setAttentionView(AttentionView view);
    /// Settings to try on this token's logits; with none, those that wrote the next token.
    void trySampling(std::optional<Sampling> sampling);
    void drawAgain();

    Selection& selection() const { return selection_; }
    Cursor& cursor() { return cursor_; }
    const Cursor& cursor() const { return cursor_; }
    Workings& workings() { return workings_; }
    MapBuilder& mapBuilder() { return mapBuilder_; }
    AttentionView attentionView() const { return attentionView_; }
    bool isSearching() const { return searching_; }
    /// All that follows needs an inspection.
    bool isEmpty() const { return inspection_ == nullptr; }

    const std::shared_ptr<const Inspection>& inspection() const { return inspection_; }
    const Model& model() const { return *inspection_->model; }
    const ModelSpec& spec() const { return model().spec; }
    const Trace& trace() const { return inspection_->trace; }
    const std::optional<CacheShape>& cache() const { return cache_; }
    const Prediction& prediction() const { return prediction_; }
    const Attribution& attribution() const { return attribution_; }

    Step step() const;
    bool showsFullMap() const {
        return attentionView_ == AttentionView::FullMap && step() == Step::Attention;
    }
    std::uint32_t layer() const;
    std::uint32_t head() const;
    std::uint32_t kvHead() const { return head() / spec().headsPerKvHead(); }
    std::uint32_t source() const;
    /// The selected layer's sliding window; 0 for none.
    std::uint32_t window() const { return spec().windowOf(layer()); }
    /// The earliest position that the window leaves in sight.
    std::uint32_t firstSource() const;
    /// In the selected layer.
    const TensorView& at(Tap tap) const { return trace().at(tap, layer()); }
    /// The selected head's, where the tap has heads.
    std::span<const float> rowAt(Tap tap) const { return at(tap).row(cursor_.cellAt(tap, 0).row); }
    QString labelAt(std::uint32_t position) const;
    QString quotedPrediction() const;
    /// Of a head of the selected layer.
    HeadBadges badges(std::uint32_t head) const { return {headScores_.get(), layer(), head}; }

    /// The selected layer's; null while a large model's weights are being read.
    std::shared_ptr<const HeadParts> headParts();

    Sampling sampling() const;
    bool isTryingSampling() const { return triedSampling_.has_value(); }
    /// How often the user has asked for draws with these settings.
    std::uint32_t drawRound() const { return drawRound_; }

signals:
    void changed();
    /// The user asks to switch the selected head off, or on again.
    void headToggled(std::uint32_t layer, std::uint32_t head);

private:
    void continueSearch();

    Selection& selection_;
    std::shared_ptr<const Inspection> inspection_;
    std::optional<CacheShape> cache_;
    std::shared_ptr<const HeadScores> headScores_;
    Prediction prediction_;
    Attribution attribution_;
    Cursor cursor_{*this};
    Workings workings_;
    MapBuilder mapBuilder_{*this};
    AttentionView attentionView_ = AttentionView::AllHeads;
    std::optional<Sampling> triedSampling_;
    std::uint32_t drawRound_ = 0;
    bool searching_ = false;
    /// The layer and head that were selected when the search began.
    std::pair<std::uint32_t, std::uint32_t> searchedFrom_;
};

} // namespace lamella
