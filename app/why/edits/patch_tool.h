#pragma once

#include "why/edits/patch_form.h"
#include "why/edits/patch_study.h"

namespace lamella {

class ExportButton;
class JobStrip;
class WhyState;

/// Patches values from a clean prompt into a corrupted one, over all layers, positions and heads.
class PatchTool : public QWidget {
    Q_OBJECT

public:
    explicit PatchTool(WhyState& state);

    QWidget* exportButton() const;
    const PatchStudy& study() const { return study_; }

signals:
    void changed();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* newFormCard();
    void followModel();
    void followForm();
    /// Those on show that are not complete.
    std::vector<PatchPart> missingParts() const;
    void showEstimate();
    void sweep();
    void sweepIfQuick();
    void openOnBlock(const PatchCell& cell);

    WhyState& state_;
    PatchForm* form_;
    JobStrip* strip_;
    ExportButton* export_;
    /// What the form was last filled with, which another model's example may replace.
    PatchForm::Sides example_;
    PatchStudy study_;
    PatchActions actions_;
};

} // namespace lamella
