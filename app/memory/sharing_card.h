#pragma once

#include "analysis/memory/memory_outlook.h"
#include "widgets/canvas.h"

#include <vector>

namespace lamella {

/// The cache and the speed ceiling of multi-head, grouped and single-KV attention, side by side.
class SharingCard : public Canvas {
public:
    SharingCard();

    void setOutlook(const MemoryOutlook& outlook);

private:
    void draw(Sketch& sketch, QRectF area) const;

    /// The largest first.
    std::vector<SharingChoice> choices_;
    std::uint32_t heads_ = 0;
    QStringList lessons_;
};

} // namespace lamella
