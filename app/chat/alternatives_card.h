#pragma once

#include "engine/replies.h"

#include <QWidget>

#include <vector>

namespace lamella {

/// The tokens that the model found likeliest after the selected one.
class AlternativesCard : public QWidget {
    Q_OBJECT

public:
    explicit AlternativesCard(QWidget* parent = nullptr);

    void setInspection(const Inspection& inspection);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Row {
        QString word;
        float probability = 0;
        bool cameNext = false;
    };

    void paintRow(QPainter& painter, const Row& row, const QRectF& box, double wordWidth) const;

    std::vector<Row> rows_;
    QString remark_;
};

} // namespace lamella
