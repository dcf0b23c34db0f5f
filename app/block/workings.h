#pragma once

#include "engine/cache_job.h"

#include <QObject>

#include <map>
#include <stop_token>
#include <vector>

namespace lamella {

/// What the views need and must not wait for. A view asks as it draws: it gets null until the answer has
/// come, and `arrived` then has it drawn again. Each topic keeps the answer to its latest key.
class Workings : public QObject {
    Q_OBJECT

public:
    enum class Topic : std::uint8_t {
        HeadParts,
        Search,
        Lens,
        Neurons,
        Neighbours,
        Draws,
        Explanation,
        Score,
        CacheRow,
        MapRows,
        MapTile,
        Timing,
        // The Why page's.
        HeadPushes,
        SourcePushes,
        SourceTotals,
        NeuronPushes,
        LensColumn,
    };
    using Key = std::vector<std::uint32_t>;

    ~Workings() override;

    void setCacheRunner(CacheRunner runner) { runner_ = std::move(runner); }
    /// Forgets every answer, and stops all work.
    void restart(std::shared_ptr<const Inspection> inspection);
    void drop(Topic topic);

    /// `work(const Inspection&, const Progress&)` runs on another thread, or `atOnce` on this one.
    template <class Work>
    auto fromWeights(Topic topic, const Key& key, const Work& work, bool atOnce = false) {
        using Value = std::invoke_result_t<const Work&, const Inspection&, const Progress&>;
        if (isNew(topic, key)) {
            startOnWeights(topic, atOnce, [work, inspection = inspection_](const Progress& progress) {
                return std::make_shared<const Value>(work(*inspection, progress));
            });
        }
        return std::static_pointer_cast<const Value>(slots_[topic].value);
    }

    /// `work(const Inspection&, Session&, const Sequence&, const Progress&)` runs on the engine thread, once
    /// the cache holds `length` tokens.
    template <class Work>
    auto fromCache(Topic topic, const Key& key, std::uint32_t length, const Work& work) {
        using Value =
            std::invoke_result_t<const Work&, const Inspection&, Session&, const Sequence&, const Progress&>;
        if (isNew(topic, key)) {
            startOnCache(topic,
                         {.length = length, .work = [work, inspection = inspection_](auto&&... context) {
                              return std::make_shared<const Value>(work(*inspection, context...));
                          }});
        }
        return std::static_pointer_cast<const Value>(slots_[topic].value);
    }

    /// Why a topic has no answer; empty while one may come.
    QString problem(Topic topic) const;
    bool awaitsCache(Topic topic) const;
    bool isBusy() const;

signals:
    void arrived();

private:
    struct Slot {
        Key key;
        CacheJob::Result value;
        QString problem;
        std::stop_source stop;
        bool isOnCache = false;

        bool isWaiting() const { return !value && problem.isEmpty(); }
    };

    bool isNew(Topic topic, const Key& key);
    CacheJob::Done receiverFor(Topic topic);
    void startOnWeights(Topic topic, bool atOnce,
                        const std::function<CacheJob::Result(const Progress&)>& work);
    void startOnCache(Topic topic, CacheJob job);

    CacheRunner runner_;
    std::shared_ptr<const Inspection> inspection_;
    std::map<Topic, Slot> slots_;
};

} // namespace lamella
