#pragma once

#include "why_rig.h"

namespace lamella::test {

/// A WhyRig for the tools that change the model, each of which has several drawings.
struct EditsRig : WhyRig {
    using WhyRig::WhyRig;

    ActiveEdits& edits() { return bench.conversation.edits(); }
    /// Until every job that has started is over.
    void rest();
    Canvas& canvas(const QString& name) const;
    QString textOf(const QString& widget) const;
    /// On the first point of a drawing, row by row, whose hint starts so.
    void clickHint(const QString& name, const QString& start);
    /// On the first caption that starts so.
    void clickCaption(const QString& name, const QString& start);
    /// Types over a field's text, and presses Return if it has one line.
    void fill(const QString& field, const QString& text);
    /// The captions on show that are cut short, or run into another.
    QStringList clipped() const;
};

} // namespace lamella::test
