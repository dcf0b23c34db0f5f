#pragma once

#include "engine/replies.h"

#include <QWidget>

#include <cstdint>
#include <memory>

namespace lamella {

class BlockHeader;
class BlockState;
class Selection;

/// One token's walk through one block, on its real values.
class BlockPage : public QWidget {
    Q_OBJECT

public:
    explicit BlockPage(Selection& selection, QWidget* parent = nullptr);

    /// Null when there is nothing to show yet.
    void setInspection(std::shared_ptr<const Inspection> inspection);
    /// The open model's (`OpenModel::cache`), for the bytes that a token writes.
    void setCache(const CacheShape& cache);
    void setCachedRow(CachedRow row);

    void togglePlay();
    /// Selects the head that pushed the prediction most. A large model's is selected once it has been found.
    void selectMostTellingHead();

signals:
    void cachedRowWanted(std::uint32_t layer, std::uint32_t kvHead, std::uint32_t position);

private:
    BlockState* state_;
    BlockHeader* header_;
};

} // namespace lamella
