#pragma once

#include "analysis/memory_outlook.h"
#include "memory/scenario.h"

#include <QWidget>

#include <vector>

namespace lamella {

/// The KV cache's formula with the current numbers in it.
class FormulaStrip : public QWidget {
public:
    FormulaStrip();

    void setOutlook(const MemoryOutlook& outlook, Factor lit);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Term {
        QString figure;
        QString caption;
        bool lit = false;
    };
    /// The factors, then their product.
    std::vector<Term> terms_;
};

} // namespace lamella
