#pragma once

#include <QObject>
#include <QTimer>

class QBoxLayout;

namespace lamella {

class Conversation;
class Inspector;
class NoticeCard;
class Selection;

/// Cards that stay for as long as they are true: the chat is being read, lacks its model, or cannot be saved.
class ChatStatus : public QObject {
    Q_OBJECT

public:
    /// Adds the cards to `layout`. `opening` is the one that is on show while a model loads.
    ChatStatus(Conversation& conversation, Inspector& inspector, Selection& selection, QWidget& opening,
               QBoxLayout& layout, QWidget& pane);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void showReading(std::size_t done, std::size_t total);
    void showAbsence();
    void showUnsaved(bool isClosing);

    Conversation& conversation_;
    QWidget& opening_;
    QWidget& pane_;
    NoticeCard* reading_;
    NoticeCard* absent_;
    NoticeCard* unsaved_;
    QTimer readingDelay_;
    QString saveProblem_;
    bool mayClose_ = false;
};

} // namespace lamella
