#pragma once

#include "analysis/memory_outlook.h"

#include <QWidget>

#include <vector>

namespace lamella {

/// The cache of multi-head, grouped and single-KV attention, side by side.
class SharingCard : public QWidget {
public:
    SharingCard();

    void setOutlook(const MemoryOutlook& outlook);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Bar {
        QString caption;
        std::uint64_t bytes = 0;
        bool current = false;
    };
    /// The longest first.
    std::vector<Bar> bars_;
    QString lesson_;
};

} // namespace lamella
