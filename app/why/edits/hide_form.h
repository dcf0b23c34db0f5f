#pragma once

#include "why/edits/edit_form.h"

class QCheckBox;

namespace lamella {

/// Hides positions from attention, and shows the memory that dropping them would save.
class HideForm : public EditForm {
    Q_OBJECT

public:
    explicit HideForm(Workbench& bench);

private:
    /// One kind of hiding, with the two numbers that it takes, if any.
    struct Choice {
        QCheckBox* check = nullptr;
        QSpinBox* first = nullptr;
        QSpinBox* second = nullptr;
        /// The active edit that it shows.
        std::optional<ModelEdit> edit;
    };

    void addChoice(Choice& choice, const QString& caption, const QString& between,
                   const std::function<ModelEdit()>& make);
    void showEdits() override;
    void draw(Sketch& sketch, QRectF area) const;

    Choice sink_;
    Choice window_;
    Choice range_;
};

} // namespace lamella
