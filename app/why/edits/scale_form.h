#pragma once

#include "why/edits/edit_form.h"

class QComboBox;
class QPushButton;
class QSlider;

namespace lamella {

class Switchboard;

/// Zeroes or scales a head, a neuron, an FFN or a layer.
class ScaleForm : public EditForm {
    Q_OBJECT

public:
    explicit ScaleForm(Workbench& bench);

    Switchboard& board() const { return *board_; }

private:
    void addControls();
    void showEdits() override;
    /// The part that the controls name, with the factor that it has now.
    ModelEdit chosen() const;
    void choose(const ModelEdit& part);
    void chooseKind();
    void scaleBy(double factor);

    QComboBox* kind_;
    QSpinBox* layer_;
    QSpinBox* unit_;
    QSlider* slider_;
    QDoubleSpinBox* factor_;
    QPushButton* switch_;
    Switchboard* board_;
    /// As they were at the last refresh, to tell which is new.
    ModelEdits known_;
};

} // namespace lamella
