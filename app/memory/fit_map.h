#pragma once

#include "analysis/memory/memory_outlook.h"

#include <QWidget>

#include <functional>
#include <vector>

namespace lamella {

/// The total for each number of chats and each context, shaded where it fits.
class FitMap : public QWidget {
public:
    FitMap();

    std::function<void(std::uint32_t context, std::uint32_t chats)> onPick;

    void setOutlook(const MemoryOutlook& outlook);
    /// Row 0 has the fewest chats, and is at the bottom.
    QRectF cellBox(std::size_t row, std::size_t column) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    const FitCell* cellAt(QPointF point) const;
    void paintCell(QPainter& painter, const QRectF& box, const FitCell& cell, const ByteUnit& unit) const;

    std::vector<std::vector<FitCell>> rows_;
    ChatLoad load_;
    bool perGpu_ = false;
    std::uint64_t usableBytes_ = 0;
    QPointF pointer_;
};

} // namespace lamella
