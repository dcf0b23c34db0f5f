#include "chat/chat_heading.h"

#include "chat/chat_dialogs.h"
#include "chat/conversation.h"
#include "shell/icons.h"
#include "shell/text_button.h"
#include "shell/theme.h"
#include "widgets/label.h"
#include "widgets/token_text.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QMenu>
#include <QPainter>
#include <QSettings>
#include <QToolButton>

namespace lamella {
namespace {

/// Shows its accessible description, cut to fit, and a mark that it opens something.
class ChatTitleButton : public QAbstractButton {
public:
    ChatTitleButton() {
        setObjectName("chatList");
        setAccessibleName(ChatHeading::tr("Saved chats"));
        setToolTip(plainTooltip(ChatHeading::tr("Saved chats (Ctrl+H)")));
        setCheckable(true);
        setCursor(Qt::PointingHandCursor);
        setFont(textFont(13, QFont::DemiBold));
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        constexpr int markWidth = 18;
        const QString shown = fontMetrics().elidedText(
            isChecked() ? accessibleName() : accessibleDescription(), Qt::ElideRight, width() - markWidth);
        QPainter painter(this);
        painter.setPen(hasFocus() ? theme().accent : theme().text);
        painter.drawText(rect(), Qt::AlignVCenter, shown);
        paintIcon(painter, isChecked() ? "close" : "unfolded",
                  {fontMetrics().horizontalAdvance(shown) + 5.0, height() / 2.0 - 6, 12, 12}, theme().quiet);
    }
};

} // namespace

ChatHeading::ChatHeading(Conversation& conversation, QSettings& settings, QWidget* parent)
    : QWidget(parent), conversation_(conversation), title_(new ChatTitleButton) {
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(2, 0, gridUnit, 0);
    layout->setSpacing(0);
    layout->addWidget(title_, 1);
    if (settings.value("chat/showsTokens").toBool()) {
        view_ = settings.value("chat/showsIds").toBool() ? ChatView::Ids : ChatView::Tokens;
    }
    auto* views = new QButtonGroup(this);
    for (const QString& caption : {tr("Text"), tr("Tokens"), tr("Ids")}) {
        auto* button = new TextButton(caption, 12);
        button->setCheckable(true);
        views->addButton(button, static_cast<int>(views->buttons().size()));
        layout->addSpacing(5);
        layout->addWidget(button);
    }
    views->button(static_cast<int>(view_))->setChecked(true);
    QToolButton* newChat = iconButton("new-chat", tr("New chat"));
    QToolButton* more = iconButton("chat-menu", tr("More for this chat"));
    layout->addSpacing(4);
    layout->addWidget(newChat);
    layout->addWidget(more);

    connect(views, &QButtonGroup::idClicked, this, [this, &settings](int id) {
        view_ = static_cast<ChatView>(id);
        settings.setValue("chat/showsTokens", view_ != ChatView::Text);
        settings.setValue("chat/showsIds", view_ == ChatView::Ids);
        emit viewChosen(view_);
    });
    connect(newChat, &QToolButton::clicked, this, &ChatHeading::newChatWanted);
    connect(more, &QToolButton::clicked, this, [this, more] {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        fillMenu(*menu);
        menu->popup(more->mapToGlobal(more->rect().bottomLeft()));
    });
    connect(&conversation, &Conversation::recordChanged, this, &ChatHeading::showTitle);
    showTitle();
}

void ChatHeading::fillMenu(QMenu& menu) {
    const ChatRecord& record = conversation_.record();
    const bool isSaved = !record.messages.empty();
    const auto add = [&](const QString& caption, bool isEnabled, const std::function<void()>& action) {
        menu.addAction(caption, this, action)->setEnabled(isEnabled);
    };
    add(tr("System prompt…"), conversation_.isLive() && !record.isCompletion,
        [this] { emit systemPromptWanted(); });
    add(tr("Paste a reply…"), conversation_.canWrite(), [this] { askForReply(conversation_, this); });
    add(tr("Import messages…"), true, [this] { askToImport(conversation_, this); });
    menu.addSeparator();
    add(tr("Export as Markdown…"), isSaved,
        [this] { askToExport(conversation_, ChatExport::Markdown, this); });
    add(tr("Export as JSON messages…"), isSaved,
        [this] { askToExport(conversation_, ChatExport::Messages, this); });
    menu.addSeparator();
    add(tr("Rename…"), isSaved, [this] {
        askForTitle(conversation_, conversation_.fileName(),
                    QString::fromStdString(conversation_.record().caption()), this);
    });
    add(tr("Delete"), isSaved, [this] { conversation_.remove(conversation_.fileName()); });
}

void ChatHeading::showTitle() {
    const QString caption = QString::fromStdString(conversation_.record().caption()).left(200).simplified();
    title_->setAccessibleDescription(caption.isEmpty() ? tr("Chat") : visibleText(caption));
    title_->update();
}

} // namespace lamella
