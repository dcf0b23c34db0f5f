#include "chat/chat_list.h"

#include "chat/chat_dialogs.h"
#include "chat/conversation.h"
#include "shell/icons.h"
#include "shell/theme.h"
#include "widgets/elided_text.h"
#include "widgets/label.h"
#include "widgets/token_text.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QPainter>
#include <QStyledItemDelegate>

#include <algorithm>

namespace lamella {
namespace {

enum ChatRowRole : int { FileRole = Qt::UserRole, TitleRole, DetailRole, IsOpenRole };

/// From the right: delete, then rename.
QRect chatRowButton(const QRect& row, int index) {
    return {row.right() - 30 - 26 * index, row.center().y() - 13, 26, 26};
}

class ChatRowPainter : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return {100, 52};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const bool isActive = (option.state & (QStyle::State_MouseOver | QStyle::State_Selected)) != 0;
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(index.data(IsOpenRole).toBool() ? QPen(theme().accent) : QPen(Qt::NoPen));
        painter->setBrush(blend(theme().card, theme().text, isActive ? 0.06 : 0));
        painter->drawRoundedRect(QRectF(option.rect).adjusted(0.5, 2.5, -0.5, -2.5), gridUnit, gridUnit);
        const auto write = [&](int top, const QString& text, const QFont& font, const QColor& ink) {
            const QRect line(option.rect.left() + 12, option.rect.top() + top,
                             option.rect.width() - (isActive ? 70 : 24), 18);
            drawElidedText(*painter, line, text, font, ink);
        };
        write(8, index.data().toString(), textFont(13), theme().text);
        write(26, index.data(DetailRole).toString(), textFont(11), theme().quiet);
        if (isActive) {
            paintIcon(*painter, "delete-chat", chatRowButton(option.rect, 0).adjusted(6, 6, -6, -6),
                      theme().quiet);
            paintIcon(*painter, "edit", chatRowButton(option.rect, 1).adjusted(6, 6, -6, -6), theme().quiet);
        }
        painter->restore();
    }
};

/// The words around `found`, or else when and with what the chat was written.
QString detailOf(const ChatSummary& chat, qsizetype found) {
    if (chat.isUnreadable || chat.isUnsaved) {
        return chat.isUnsaved ? ChatList::tr("Not saved yet")
                              : ChatList::tr("Cannot be read. Click to see why.");
    }
    if (found >= 0) {
        const qsizetype from = std::max<qsizetype>(0, found - 14);
        return (from > 0 ? "…" : "") + chat.text.mid(from, 100).simplified();
    }
    const bool isToday = chat.updated.date() == QDate::currentDate();
    return (isToday ? QLocale().toString(chat.updated.time(), "HH:mm")
                    : chat.updated.date().toString(Qt::ISODate)) +
           " · " + chat.model;
}

} // namespace

ChatList::ChatList(Conversation& conversation, QWidget* parent)
    : QWidget(parent), conversation_(conversation), search_(new QLineEdit), rows_(new QListWidget),
      nothing_(new Label({}, Label::Role::Quiet)) {
    search_->setObjectName("searchChats");
    search_->setAccessibleName(tr("Search the chats"));
    search_->setPlaceholderText(tr("Search the chats…"));
    search_->setMinimumHeight(30);
    search_->setTextMargins(gridUnit, 0, gridUnit, 0);
    search_->installEventFilter(this);
    rows_->setObjectName("chats");
    rows_->setAccessibleName(tr("Saved chats"));
    rows_->setItemDelegate(new ChatRowPainter(rows_));
    rows_->setFrameShape(QFrame::NoFrame);
    rows_->setUniformItemSizes(true);
    rows_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    rows_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    rows_->setMouseTracking(true);
    rows_->viewport()->setAttribute(Qt::WA_Hover);
    rows_->viewport()->setAutoFillBackground(false);
    rows_->viewport()->installEventFilter(this);
    rows_->installEventFilter(this);
    nothing_->setAlignment(Qt::AlignCenter);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 14, 0);
    layout->addWidget(search_);
    layout->addWidget(nothing_);
    layout->addWidget(rows_, 1);

    connect(search_, &QLineEdit::textChanged, this, &ChatList::filter);
    connect(&conversation.store(), &ChatStore::listed, this, [this](const std::vector<ChatSummary>& chats) {
        chats_ = chats;
        filter();
    });
    connect(&conversation, &Conversation::recordChanged, this, [this] {
        if (isVisible()) {
            conversation_.store().list();
        }
    });
}

void ChatList::showEvent(QShowEvent* /*event*/) {
    conversation_.store().list();
    search_->setFocus();
    search_->selectAll();
}

bool ChatList::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::MouseButtonRelease && watched == rows_->viewport()) {
        if (const auto* mouse = static_cast<QMouseEvent*>(event); mouse->button() == Qt::LeftButton) {
            click(mouse->position().toPoint());
        }
    } else if (event->type() == QEvent::ShortcutOverride &&
               static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) {
        event->accept();
        return true;
    } else if (event->type() == QEvent::KeyPress) {
        return handleKey(watched, static_cast<QKeyEvent*>(event)->key());
    }
    return false;
}

void ChatList::filter() {
    const QStringList words = search_->text().split(' ', Qt::SkipEmptyParts);
    const QString open = conversation_.fileName();
    const int current = rows_->currentRow();
    rows_->clear();
    for (const ChatSummary& chat : chats_) {
        const auto inLabels = [&chat](const QString& word) {
            return chat.title.contains(word, Qt::CaseInsensitive) ||
                   chat.model.contains(word, Qt::CaseInsensitive);
        };
        const auto isIn = [&](const QString& word) {
            return inLabels(word) || chat.text.contains(word, Qt::CaseInsensitive);
        };
        if (!std::ranges::all_of(words, isIn)) {
            continue;
        }
        const auto inText = std::ranges::find_if_not(words, inLabels);
        auto* row = new QListWidgetItem(visibleText(chat.title.left(200)), rows_);
        row->setData(FileRole, chat.name);
        row->setData(TitleRole, chat.title);
        row->setData(DetailRole,
                     visibleText(detailOf(chat, inText == words.end()
                                                    ? -1
                                                    : chat.text.indexOf(*inText, 0, Qt::CaseInsensitive))));
        row->setData(IsOpenRole, chat.name == open);
    }
    rows_->setCurrentRow(std::min(current, rows_->count() - 1));
    nothing_->setText(chats_.empty() ? tr("Chats are saved here as you write.")
                                     : tr("No chat has these words."));
    nothing_->setVisible(rows_->count() == 0);
}

bool ChatList::handleKey(QObject* watched, int key) {
    const int row = std::max(rows_->currentRow(), 0);
    if (key != Qt::Key_Escape && rows_->count() == 0) {
        return false;
    }
    if (key == Qt::Key_Escape) {
        emit finished();
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        open(row);
    } else if (key == Qt::Key_F2) {
        rename(row);
    } else if (key == Qt::Key_Delete && watched == rows_) {
        remove(row);
    } else if (key == Qt::Key_Down && watched == search_) {
        rows_->setFocus();
        rows_->setCurrentRow(0);
    } else {
        return false;
    }
    return true;
}

void ChatList::click(QPoint point) {
    const QModelIndex index = rows_->indexAt(point);
    if (!index.isValid()) {
        return;
    }
    if (chatRowButton(rows_->visualRect(index), 0).contains(point)) {
        remove(index.row());
    } else if (chatRowButton(rows_->visualRect(index), 1).contains(point)) {
        rename(index.row());
    } else {
        open(index.row());
    }
}

void ChatList::open(int row) {
    const QString name = rows_->item(row)->data(FileRole).toString();
    conversation_.open(name);
    if (conversation_.fileName() == name) {
        emit finished();
    }
}

void ChatList::rename(int row) {
    askForTitle(conversation_, rows_->item(row)->data(FileRole).toString(),
                rows_->item(row)->data(TitleRole).toString(), this);
}

void ChatList::remove(int row) {
    const std::unique_ptr<QListWidgetItem> item(rows_->takeItem(row));
    conversation_.remove(item->data(FileRole).toString());
    conversation_.store().list();
}

} // namespace lamella
