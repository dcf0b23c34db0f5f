#pragma once

#include "why/why_state.h"

#include <QWidget>

class QHBoxLayout;

namespace lamella {

class Canvas;
class ExportButton;
class JobStrip;
struct JobContext;

/// A tool of the Why page: one drawing of three panels, its export button and, for some, a long job.
class WhyTool : public QWidget {
    Q_OBJECT

public:
    ExportButton* exportButton() const { return export_; }

protected:
    /// The insides of a wide panel, and of two narrow ones at its right.
    struct Panels {
        QRectF main;
        QRectF upper;
        QRectF lower;
    };

    /// `name` names the canvas, the job and exported files.
    WhyTool(WhyState& state, const QString& name, const QString& accessibleName);

    virtual void draw(Sketch& sketch, const Panels& panels) = 0;
    /// Without it, the tool says how to select a token.
    virtual bool hasSubject() const { return !state_.isEmpty(); }
    /// Called while the tool is on show, after each change of the state or of its size.
    virtual void refresh() {}

    /// Puts the strip under the drawing, in the row that it returns.
    QHBoxLayout* addStrip(const QString& runCaption);
    JobStrip& strip() const { return *strip_; }
    WhyState& state() const { return state_; }
    void redraw();
    /// Of `Panels::main`, before it is drawn.
    double mainWidth() const;

    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void paint(Sketch& sketch, const QRectF& area);
    void follow();

    WhyState& state_;
    Canvas* canvas_;
    ExportButton* export_;
    JobStrip* strip_ = nullptr;
};

/// For a tool's job: throws Cancelled unless the chat still runs as it did for `inspection`.
void expectRunOf(const Inspection& inspection, const JobContext& job);

} // namespace lamella
