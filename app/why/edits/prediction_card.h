#pragma once

#include "analysis/csv_table.h"
#include "analysis/edit_effect.h"
#include "shell/workbench.h"
#include "widgets/canvas.h"

namespace lamella {

/// The selected token's prediction without the edits, beside the one with them.
class PredictionCard : public Canvas {
    Q_OBJECT

public:
    explicit PredictionCard(Workbench& bench);

    /// Null until it is known.
    const PredictionShift* shift() const { return shown_ ? &shown_->shift : nullptr; }
    bool isWorking() const { return request_ != 0; }
    CsvTable table() const;

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Shown {
        std::shared_ptr<const Model> model;
        std::uint32_t position = 0;
        TokenId token = 0;
        bool isEdited = false;
        PredictionShift shift;
    };

    /// An urgent job gives up if the unedited model has yet to read the chat, and a long one follows.
    void compare(JobPace pace);
    void draw(Sketch& sketch, QRectF area) const;
    QString verdict() const;
    void drawRows(Sketch& sketch, QRectF area) const;

    Workbench& bench_;
    Request request_ = 0;
    std::optional<Shown> shown_;
    QString message_;
};

} // namespace lamella
