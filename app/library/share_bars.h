#pragma once

#include "analysis/model_card.h"

#include <QWidget>

#include <memory>

namespace lamella {

/// How a model divides: its parameters among its parts, or its bytes among their formats.
class ShareBars : public QWidget {
    Q_OBJECT

public:
    enum class Division : std::uint8_t { Parts, Formats };

    explicit ShareBars(Division division, QWidget* parent = nullptr);

    void setCard(const std::shared_ptr<const ModelCard>& card);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Row {
        QString name;
        QString amount;
        double fraction = 0;
        QColor color;
    };
    std::vector<Row> rows() const;

    Division division_;
    std::shared_ptr<const ModelCard> card_;
};

/// In capitals, as files spell it.
QString formatText(DType type);

} // namespace lamella
