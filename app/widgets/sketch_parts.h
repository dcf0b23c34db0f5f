#pragma once

#include "widgets/sketch.h"

#include <QStringList>

// The headings, tabs, buttons and tables that drawn pages are put together from.
namespace lamella {

/// Takes a panel's title from the top of `area`, with a quiet `place` at its right and `sentences` under it.
/// In an area shorter than `shortestWithSentences`, those show on hover. Returns the room between the two.
QRectF takeTitle(Sketch& sketch, QRectF& area, const QString& title, const QString& place,
                 const QString& sentences, double shortestWithSentences);
/// Takes a quiet paragraph from the top of `area`.
void takeSentences(Sketch& sketch, QRectF& area, const QString& sentences);
/// Takes a heading from the top of `area`, with a quiet remark at its right if there is room for one.
void takeHeading(Sketch& sketch, QRectF& area, const QString& title, const QString& remark = {},
                 const QColor& color = theme().text);
/// Takes a tab for each title from the left of `row`.
void takeTabs(Sketch& sketch, QRectF& row, const QStringList& titles, qsizetype shown,
              const std::function<void(qsizetype)>& show);
/// At the right of `row`, unless it would be cut short.
void drawRemark(Sketch& sketch, const QRectF& row, const QString& remark);
/// Takes a row of figures, each over its caption, from the top of `area`.
void takeFigures(Sketch& sketch, QRectF& area, const std::vector<std::pair<QString, QString>>& figures);
/// Stands in the middle of `area` for what cannot be shown.
void drawMessage(Sketch& sketch, const QRectF& area, const QString& message);
/// Takes a button from the left of `row`.
void takeButton(Sketch& sketch, QRectF& row, const QString& caption, const QString& hint,
                std::function<void()> click);

/// `formula` is HTML, and so must hold no text from a user, a model or a file.
void drawFormula(Sketch& sketch, const QRectF& box, const QString& formula);
/// A formula's symbol in its colour.
QString inked(const QString& symbol, const QColor& color);

/// A bar from the left of `box`, over `share` of its width.
void drawShareBar(Sketch& sketch, const QRectF& box, double share, const QColor& color);
/// A bar from zero, in a `box` that spans zero, `lowest` and `highest`.
void drawSignedBar(Sketch& sketch, const QRectF& box, double value, double lowest, double highest);

/// As many rows as fit, all of one height.
struct TableRows {
    std::size_t count = 0;
    double height = 0;
};
TableRows tableRowsIn(const QRectF& area, std::size_t most = SIZE_MAX);
/// Tints the row if it is the marked one, and makes it answer a click.
void markTableRow(Sketch& sketch, const QRectF& row, bool isMarked, std::function<void()> click,
                  const QString& hint = {});

} // namespace lamella
