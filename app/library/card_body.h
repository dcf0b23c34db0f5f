#pragma once

#include "analysis/model_card.h"

#include <QList>
#include <QWidget>

#include <memory>

namespace lamella {

class Label;
class ShareBars;
class TensorTable;

/// A model's shape, parameter split, formats and tensors.
class CardBody : public QWidget {
    Q_OBJECT

public:
    explicit CardBody(QWidget* parent = nullptr);

    void setCard(const std::shared_ptr<const ModelCard>& card);

private:
    QLayout* buildShapeGrid();
    QLayout* buildShares();
    QLayout* buildTensorHeading();

    QList<Label*> shape_;
    Label* parameters_;
    Label* bits_;
    Label* tensorCount_;
    ShareBars* parts_;
    ShareBars* formats_;
    TensorTable* tensors_;
};

} // namespace lamella
