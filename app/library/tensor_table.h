#pragma once

#include "analysis/model_card.h"

#include <QTreeView>

#include <memory>

class QSortFilterProxyModel;

namespace lamella {

class TensorRows;

/// A model's tensors, in the order of the forward pass until a heading is clicked.
class TensorTable : public QTreeView {
public:
    explicit TensorTable(QWidget* parent = nullptr);

    void setCard(const std::shared_ptr<const ModelCard>& card);
    /// Keeps the rows that have `text` in any column.
    void setFilter(const QString& text);

private:
    TensorRows* rows_;
    QSortFilterProxyModel* shown_;
};

} // namespace lamella
