#pragma once

#include "analysis/memory/running_cache.h"

#include <QWidget>

namespace lamella {

/// The running chat's cache, page by page. It has a scale of its own, which grows with the chat: beside the
/// weights, a young chat's cache would be thinner than a pixel.
class RunningCacheStrip : public QWidget {
public:
    RunningCacheStrip();

    void setCache(const RunningCache& cache);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void paintPages(QPainter& painter, const QRectF& track, std::uint32_t shownTokens) const;

    RunningCache cache_;
};

} // namespace lamella
