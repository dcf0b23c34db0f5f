#include "block/block_state.h"

#include "analysis/statistics.h"
#include "widgets/token_text.h"

#include <QCoreApplication>
#include <QThreadPool>

#include <algorithm>

namespace lamella {

BlockState::BlockState(Selection& selection, QObject* parent) : QObject(parent), selection_(selection) {
    connect(&selection, &Selection::changed, this, &BlockState::refresh);
}

BlockState::~BlockState() {
    partsStop_.request_stop();
    searchStop_.request_stop();
}

void BlockState::setInspection(std::shared_ptr<const Inspection> inspection) {
    partsStop_.request_stop();
    searchStop_.request_stop();
    searching_ = false;
    partsLayer_.reset();
    askedRow_.reset();
    if (!inspection || !inspection_ || inspection->model != inspection_->model) {
        picks_.clear();
    }
    inspection_ = std::move(inspection);
    if (inspection_) {
        const Tokens& tokens = inspection_->tokens;
        const std::size_t next = std::size_t{trace().position} + 1;
        prediction_ = predictionOf(trace().at(Tap::Logits).values,
                                   next < tokens.size() ? std::optional(tokens[next]) : std::nullopt,
                                   inspection_->wroteNext);
        attribution_ = attribute(model(), trace(), prediction_.token.id);
    }
    refresh();
}

void BlockState::setCache(const CacheShape& cache) {
    cache_ = cache;
    emit changed();
}

void BlockState::setCachedRow(CachedRow row) {
    if (askedRow_ == RowPlace(row.layer, row.kvHead, row.position) && row.row.key.size() == spec().headDim) {
        cachedKey_ = std::move(row.row.key);
        emit changed();
    }
}

void BlockState::pick(Pick what, std::uint32_t index) {
    picks_[what] = index;
    emit changed();
}

std::optional<std::uint32_t> BlockState::picked(Pick what) const {
    const auto found = picks_.find(what);
    return found == picks_.end() ? std::nullopt : std::optional(found->second);
}

void BlockState::refresh() {
    const bool needsRow = !isEmpty() && selection_.step() == Step::Attention && source() != trace().position;
    if (needsRow && askedRow_ != wantedRow()) {
        askedRow_ = wantedRow();
        cachedKey_.clear();
        emit cachedRowWanted(layer(), kvHead(), source());
    }
    emit changed();
}

std::uint32_t BlockState::layer() const {
    return std::min(selection_.layer(), spec().layers - 1);
}

std::uint32_t BlockState::head() const {
    return std::min(selection_.head(), spec().heads - 1);
}

std::uint32_t BlockState::source() const {
    const std::optional<std::uint32_t> chosen = selection_.source();
    return chosen && *chosen <= trace().position ? *chosen
                                                 : strongest(at(Tap::Pattern).row(head()), 1).front();
}

std::uint32_t BlockState::firstSource() const {
    const std::uint32_t positions = trace().position + 1;
    return window() == 0 ? 0 : positions - std::min(positions, window());
}

QString BlockState::labelAt(std::uint32_t position) const {
    return tokenLabel(model().tokenizer, inspection_->tokens[position]);
}

QString BlockState::quotedPrediction() const {
    return quotedToken(model().tokenizer, prediction_.token.id);
}

std::span<const float> BlockState::sourceKey() const {
    if (source() == trace().position) {
        return at(Tap::RotatedKey).row(kvHead());
    }
    return askedRow_ == wantedRow() ? std::span(cachedKey_) : std::span<const float>();
}

const HeadParts* BlockState::headParts() {
    if (partsLayer_ != layer()) {
        partsLayer_ = layer();
        parts_.reset();
        readWeights(partsStop_, [this, inspection = inspection_, attribution = attribution_,
                                 layer = layer()](const Progress& progress) {
            const auto parts = std::make_shared<const HeadParts>(
                headPartsOf(*inspection->model, inspection->trace, attribution, layer, progress));
            return [this, parts] { parts_ = parts; };
        });
    }
    return parts_.get();
}

void BlockState::selectMostTellingHead() {
    if (isEmpty()) {
        return;
    }
    searching_ = true;
    readWeights(searchStop_, [this, inspection = inspection_,
                              attribution = attribution_](const Progress& progress) {
        const HeadPush best = mostTellingHead(*inspection->model, inspection->trace, attribution, progress);
        return [this, best] {
            searching_ = false;
            selection_.setSource(std::nullopt);
            selection_.setLayer(best.layer);
            selection_.setHead(best.head);
        };
    });
    emit changed();
}

void BlockState::readWeights(std::stop_source& stop, Job job) {
    // For each layer, about a millisecond's reading.
    constexpr std::uint64_t fewWeights = 1U << 19U;
    stop.request_stop();
    stop = {};
    if (std::uint64_t{spec().hidden} * spec().heads * spec().headDim <= fewWeights) {
        job({})();
        return;
    }
    // The destructor stops the token, so `this` is used only while it lives.
    QThreadPool::globalInstance()->start([this, job = std::move(job), token = stop.get_token()] {
        try {
            QMetaObject::invokeMethod(
                QCoreApplication::instance(),
                [this, token, finish = job({.stop = token})] {
                    if (!token.stop_requested()) {
                        finish();
                        emit changed();
                    }
                },
                Qt::QueuedConnection);
        } catch (const Cancelled&) {
            return;
        }
    });
}

} // namespace lamella
