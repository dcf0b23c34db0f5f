#pragma once

#include "library/library.h"

#include <QAbstractItemDelegate>

namespace lamella {

/// Paints one of `entries` as a row.
class EntryDelegate : public QAbstractItemDelegate {
public:
    EntryDelegate(const Library& library, const std::vector<LibraryEntry>& entries, QObject* parent);

    static QRect buttonIn(const QRect& row);
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    const Library& library_;
    const std::vector<LibraryEntry>& entries_;
};

/// All that a row shows under its title.
QString describeRow(const Library& library, const LibraryEntry& entry);

/// A thin bar, grey for a download that is not running.
void paintDownloadBar(QPainter& painter, const QRectF& track, const Download& download);

} // namespace lamella
