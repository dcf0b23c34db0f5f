#pragma once

#include "chat/notice.h"
#include "engine/cache_job.h"

#include <QWidget>

#include <memory>

namespace lamella {

class BlockHeader;
class BlockState;
class Selection;
struct HeadScores;
struct TraceCell;

/// One token's walk through one block, on its real values.
class BlockPage : public QWidget {
    Q_OBJECT

public:
    explicit BlockPage(Selection& selection, QWidget* parent = nullptr);

    /// Null when there is nothing to show yet.
    void setInspection(std::shared_ptr<const Inspection> inspection);
    /// The open model's (`OpenModel::cache`), for the bytes that a token writes.
    void setCache(const CacheShape& cache);
    /// For the badges. They are the inspected model's, and are forgotten with it.
    void setHeadScores(std::shared_ptr<const HeadScores> scores);
    /// It must be set before the first inspection, and outlive the page.
    void setCacheRunner(CacheRunner runner);
    /// Whether anything on show is still being worked out.
    bool isWorking() const;

    void togglePlay();
    /// One of the cards under the selected step's plots.
    void showCard(std::size_t index);
    /// Shows how a number of the selected step came about.
    void explain(const TraceCell& cell);
    /// Selects the head that pushed the prediction most. A large model's is selected once it has been found.
    void selectMostTellingHead();

signals:
    void noticed(const lamella::Notice& notice);
    void headToggled(std::uint32_t layer, std::uint32_t head);

private:
    void addKeys();

    BlockState* state_;
    BlockHeader* header_ = nullptr;
};

} // namespace lamella
