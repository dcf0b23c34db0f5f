#pragma once

#include "library/library.h"

#include <QListView>

namespace lamella {

class EntryRows;

/// Entries, each with its button. Only the rows in view cost anything.
class EntryList : public QListView {
    Q_OBJECT

public:
    explicit EntryList(Library& library, QWidget* parent = nullptr);

    /// The chosen entry stays so, if it is among them. Otherwise the first is.
    void setEntries(std::vector<LibraryEntry> entries);
    const std::vector<LibraryEntry>& entries() const;
    /// Null in an empty list.
    const LibraryEntry* chosen() const;
    void choose(int row);
    /// In the viewport.
    QRect buttonRect(int row) const;

signals:
    /// Another entry is chosen, or more is known of this one.
    void chosenChanged();

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    /// Null where there is no button.
    const LibraryEntry* entryOfButtonAt(QPoint point) const;
    /// Starts or opens, and never cancels.
    void activateChosen();

    Library& library_;
    EntryRows* rows_;
    QString pressed_;
};

} // namespace lamella
