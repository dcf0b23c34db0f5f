#pragma once

#include "widgets/canvas.h"
#include "window_rig.h"

namespace lamella::test {

/// The real window at 1280x800, on one of the Lab's tools.
struct LabRig : WindowRig {
    explicit LabRig(const QString& tool, const QString& model = "sample");

    /// Until no tool is at work either.
    void finish() const;
    Canvas& view(const QString& name) const;
    /// One line for each caption.
    QString shown(const QString& name) const;
    /// On the first caption that starts so.
    void clickText(const QString& name, const QString& start) const;
    /// What a JobStrip says.
    QString status(const QString& topic) const;
    void pick(const QString& comboBox, const QString& item);
    void typeInto(const QString& field, const QString& text);
    /// Chooses an item of an export button, and returns the file.
    QByteArray exported(const QString& button, const QString& item, const QString& fileName);
    /// The captions on show that are cut short, lie outside their view, or run into another.
    QStringList clipped() const;
};

} // namespace lamella::test
