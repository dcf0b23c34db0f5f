#pragma once

#include "text/sampler.h"
#include "text/tokenizer.h"

#include <QStringList>
#include <QWidget>

#include <optional>
#include <vector>

namespace lamella {

class KeyCursor;

/// The tokens that the model found likeliest at one position. A click on one asks for a branch.
class AlternativesCard : public QWidget {
    Q_OBJECT

public:
    struct Content {
        /// The token in question, with its number; empty for none.
        QString heading;
        /// Of the token whose pass made the prediction.
        QString read;
        std::vector<Candidate> likeliest;
        /// The token that is there. It takes the last row if it is not among the likeliest.
        std::optional<Candidate> actual;
        std::uint32_t position = 0;
        QStringList remarks;
    };

    explicit AlternativesCard(QWidget* parent = nullptr);

    void setContent(const Content& content, const Tokenizer& tokenizer);
    QRectF rowRect(std::size_t row) const;

signals:
    void chosen(std::uint32_t position, lamella::TokenId id);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    struct Row {
        Candidate candidate;
        QString word;
        bool isActual = false;
    };

    /// Only one that can be branched to.
    std::optional<std::size_t> rowAt(QPointF point) const;
    void paintReading(QPainter& painter, QRectF line) const;
    void paintRow(QPainter& painter, std::size_t index) const;

    KeyCursor* cursor_;
    Content content_;
    std::vector<Row> rows_;
    std::optional<std::size_t> hovered_;
};

} // namespace lamella
