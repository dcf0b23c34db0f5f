#pragma once

#include "analysis/steering.h"
#include "why/edits/edit_form.h"

class QLineEdit;
class QPushButton;

namespace lamella {

/// Adds the difference between two texts to the residual stream, and shows what that direction says.
class SteerForm : public EditForm {
    Q_OBJECT

public:
    explicit SteerForm(Workbench& bench);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void showEdits() override;
    ModelEdit typed() const;
    /// The active edit with the texts that are typed.
    std::optional<ModelEdit> active() const;
    void readDirection();
    void draw(Sketch& sketch, QRectF area) const;

    QLineEdit* towards_;
    QLineEdit* awayFrom_;
    QSpinBox* layer_;
    QDoubleSpinBox* strength_;
    QPushButton* steer_;
    Canvas* picture_ = nullptr;
    const Model* knownModel_ = nullptr;
    ModelEdits known_;
    /// What `reading_` is of, or will be.
    std::optional<ModelEdit> read_;
    std::shared_ptr<const SteeringReading> reading_;
};

} // namespace lamella
