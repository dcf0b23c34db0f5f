#pragma once

#include "base/error.h"
#include "base/wording.h"
#include "widgets/sketch_parts.h"

#include <QCoreApplication>

// What the Lab page's drawings share.
namespace lamella {

/// The translation context of those drawings.
struct LabText {
    Q_DECLARE_TR_FUNCTIONS(LabText)
};

/// Paints a panel, and returns the room inside it.
QRectF drawLabPanel(Sketch& sketch, const QRectF& box);

struct LabFigure {
    QString value;
    QString caption;
    /// What it means, on hover.
    QString hint;
    std::function<void()> click;
    QColor color = theme().text;
};
inline constexpr int labFigureHeight = 58;
/// Side by side, each on a panel of its own.
void drawLabFigures(Sketch& sketch, const QRectF& area, const std::vector<LabFigure>& figures);

/// What a tool shows before its first run.
QWidget* labInvitation(const QString& name, const QString& accessibleName, const QString& title,
                       const QString& text);

void redrawCanvasesIn(const QWidget& view);

/// For an export: what was on show may have gone while the file's name was typed.
template <class Pointer>
const auto& stillShown(const Pointer& shown) {
    if (!shown) {
        throw Error(Core::tr("Those figures are no longer on show."), Core::tr("Run the tool again."));
    }
    return *shown;
}

} // namespace lamella
