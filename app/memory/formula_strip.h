#pragma once

#include "analysis/memory/memory_outlook.h"
#include "memory/scenario_editor.h"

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
        /// Its share of the width, so that it keeps its place while its figure changes.
        double span = 0;
        bool lit = false;
    };
    /// The factors, then their product.
    std::vector<Term> terms_;
};

} // namespace lamella
