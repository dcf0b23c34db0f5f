#include "library/entry_list.h"

#include "library/entry_captions.h"
#include "library/entry_delegate.h"

#include <QKeyEvent>
#include <QScrollBar>

#include <algorithm>
#include <utility>

namespace lamella {

class EntryRows : public QAbstractListModel {
public:
    EntryRows(const Library& library, QObject* parent) : QAbstractListModel(parent), library_(library) {}

    const std::vector<LibraryEntry>& entries() const { return entries_; }

    void replace(std::vector<LibraryEntry> entries) {
        const bool isSameList =
            std::ranges::equal(entries, entries_, [](const LibraryEntry& left, const LibraryEntry& right) {
                return left.model.name == right.model.name;
            });
        if (isSameList) {
            entries_ = std::move(entries);
            return;
        }
        beginResetModel();
        entries_ = std::move(entries);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(entries_.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid()) {
            return {};
        }
        const LibraryEntry& entry = entries_.at(static_cast<std::size_t>(index.row()));
        if (role == Qt::DisplayRole) {
            return titleOf(entry);
        }
        return role == Qt::AccessibleDescriptionRole ? describeRow(library_, entry) : QVariant();
    }

private:
    const Library& library_;
    std::vector<LibraryEntry> entries_;
};

EntryList::EntryList(Library& library, QWidget* parent)
    : QListView(parent), library_(library), rows_(new EntryRows(library, this)) {
    setObjectName("entries");
    setAccessibleName(tr("Models"));
    setModel(rows_);
    setItemDelegate(new EntryDelegate(library, rows_->entries(), this));
    setFrameShape(NoFrame);
    setUniformItemSizes(true);
    setMouseTracking(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    verticalScrollBar()->setSingleStep(24);
    viewport()->setAutoFillBackground(false);
    connect(&library, &Library::statesChanged, viewport(), qOverload<>(&QWidget::update));
}

void EntryList::setEntries(std::vector<LibraryEntry> entries) {
    const LocalModel former = chosen() != nullptr ? chosen()->model : LocalModel();
    const int scrolled = verticalScrollBar()->value();
    const auto found = std::ranges::find_if(entries, [&](const LibraryEntry& entry) {
        return entry.model.name == former.name || (entry.isLocal() && entry.model.path == former.path);
    });
    const bool stays = found != entries.end();
    const int row = stays ? static_cast<int>(found - entries.begin()) : 0;
    {
        const QSignalBlocker once(this);
        rows_->replace(std::move(entries));
        choose(row);
    }
    executeDelayedItemsLayout();
    verticalScrollBar()->setValue(stays ? scrolled : 0);
    viewport()->update();
    emit chosenChanged();
}

const std::vector<LibraryEntry>& EntryList::entries() const {
    return rows_->entries();
}

const LibraryEntry* EntryList::chosen() const {
    return currentIndex().isValid() ? &entries().at(static_cast<std::size_t>(currentIndex().row())) : nullptr;
}

void EntryList::choose(int row) {
    setCurrentIndex(rows_->index(row));
}

QRect EntryList::buttonRect(int row) const {
    return EntryDelegate::buttonIn(visualRect(rows_->index(row)));
}

void EntryList::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QListView::currentChanged(current, previous);
    emit chosenChanged();
}

void EntryList::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        activateChosen();
    } else {
        QListView::keyPressEvent(event);
    }
}

void EntryList::mouseMoveEvent(QMouseEvent* event) {
    QListView::mouseMoveEvent(event);
    viewport()->setCursor(entryOfButtonAt(event->pos()) != nullptr ? Qt::PointingHandCursor
                                                                   : Qt::ArrowCursor);
}

void EntryList::mousePressEvent(QMouseEvent* event) {
    const LibraryEntry* entry = event->button() == Qt::LeftButton ? entryOfButtonAt(event->pos()) : nullptr;
    pressed_ = entry != nullptr ? entry->name() : QString();
    QListView::mousePressEvent(event);
}

void EntryList::mouseReleaseEvent(QMouseEvent* event) {
    QListView::mouseReleaseEvent(event);
    const LibraryEntry* entry = entryOfButtonAt(event->pos());
    // By name, because a search may have moved the rows since the press.
    if (const QString pressed = std::exchange(pressed_, {}); entry != nullptr && entry->name() == pressed) {
        library_.act(LibraryEntry(*entry));
    }
}

void EntryList::mouseDoubleClickEvent(QMouseEvent* event) {
    if (indexAt(event->pos()).isValid() && entryOfButtonAt(event->pos()) == nullptr && chosen() != nullptr &&
        chosen()->isLocal()) {
        activateChosen();
    }
}

const LibraryEntry* EntryList::entryOfButtonAt(QPoint point) const {
    const QModelIndex index = indexAt(point);
    if (!index.isValid() || !buttonRect(index.row()).contains(point)) {
        return nullptr;
    }
    const LibraryEntry& entry = entries().at(static_cast<std::size_t>(index.row()));
    return library_.actionOf(entry) == EntryAction::None ? nullptr : &entry;
}

void EntryList::activateChosen() {
    if (chosen() != nullptr && library_.actionOf(*chosen()) != EntryAction::Cancel) {
        library_.act(LibraryEntry(*chosen()));
    }
}

} // namespace lamella
