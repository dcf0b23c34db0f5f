#pragma once

#include "why/why_page.h"
#include "why/why_state.h"
#include "widgets/canvas.h"
#include "window_rig.h"

namespace lamella::test {

/// The real window at 1280x800, on the Why page.
struct WhyRig : WindowRig {
    explicit WhyRig(const QString& model = "sample");

    /// Sends a message, and lets the model write a few tokens greedily.
    void ask(const QString& text);
    void show(const QString& tool);
    /// Until the tool on show has all its figures.
    void finish();

    WhyState& state() const { return window.why().state(); }
    /// Of the tool on show.
    Canvas& view() const;
    QStringList shown() const { return view().accessibleDescription().split('\n'); }
    /// The middle of the first caption that is `text`, or with `index` a later one.
    QPoint placeOf(const QString& text, int index = 0) const;
    /// The first point, row by row, whose hint starts so.
    QPoint placeOfHint(const QString& start) const;
    void clickAt(QPoint point);
    void doubleClickAt(QPoint point) const;
};

} // namespace lamella::test
