#include "chat/chat_dialogs.h"

#include "base/whole_file.h"
#include "chat/conversation.h"
#include "chat/growing_text.h"
#include "conversation/export.h"
#include "tools/file_dialogs.h"
#include "widgets/label.h"

#include <QBoxLayout>
#include <QDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>

#include <ostream>

namespace lamella {
namespace {

/// Opens a dialog of `parts`, and returns its main button.
QPushButton* openChatDialog(const QString& title, const QList<QWidget*>& parts, const QString& action,
                            QWidget* parent) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->setMinimumWidth(480);
    auto* cancel = new QPushButton(Conversation::tr("Cancel"));
    auto* accept = new QPushButton(action);
    accept->setProperty("primary", true);
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(cancel);
    buttons->addWidget(accept);
    auto* layout = new QVBoxLayout(dialog);
    layout->setContentsMargins(18, 16, 18, 16);
    for (QWidget* part : parts) {
        layout->addWidget(part);
    }
    layout->addStretch();
    layout->addLayout(buttons);
    accept->setDefault(true);
    QObject::connect(cancel, &QPushButton::clicked, dialog, &QDialog::reject);
    dialog->open();
    return accept;
}

} // namespace

void askForTitle(Conversation& conversation, const QString& name, const QString& title, QWidget* parent) {
    auto* field = new QLineEdit(title);
    field->setObjectName("title");
    field->setAccessibleName(Conversation::tr("Title"));
    field->setMinimumHeight(30);
    field->setTextMargins(6, 0, 6, 0);
    field->selectAll();
    QPushButton* accept =
        openChatDialog(Conversation::tr("Rename the chat"), {field}, Conversation::tr("Rename"), parent);
    field->setFocus();
    QObject::connect(accept, &QPushButton::clicked, &conversation, [=, &conversation] {
        conversation.rename(name, field->text());
        accept->window()->close();
    });
}

void askForReply(Conversation& conversation, QWidget* parent) {
    const bool hasQuestion = !conversation.shown()->messages.empty();
    auto* question = new GrowingText(4, false);
    question->setObjectName("question");
    question->setAccessibleName(Conversation::tr("Question"));
    question->setFewestLines(4);
    question->setPlaceholderText(hasQuestion ? Conversation::tr("Leave it empty for the last question")
                                             : QString());
    auto* reply = new GrowingText(12, false);
    reply->setObjectName("reply");
    reply->setAccessibleName(Conversation::tr("Reply"));
    reply->setFewestLines(12);
    auto* problem = new Label;
    problem->setWordWrap(true);
    problem->hide();
    QPushButton* accept = openChatDialog(
        Conversation::tr("Paste a reply"),
        {new Label(question->accessibleName()), question->inField(), new Label(reply->accessibleName()),
         reply->inField(),
         new Label(Conversation::tr("The model reads it as if it had written it."), Label::Role::Quiet),
         problem},
        Conversation::tr("Inspect"), parent);
    (hasQuestion ? reply : question)->setFocus();
    const auto check = [=] {
        accept->setEnabled(!reply->text().isEmpty() && (hasQuestion || !question->text().isEmpty()));
    };
    QObject::connect(question, &QTextEdit::textChanged, accept, check);
    QObject::connect(reply, &QTextEdit::textChanged, accept, check);
    check();
    QObject::connect(&conversation, &Conversation::noticed, problem, [problem](const Notice& notice) {
        problem->setText(notice.text);
        problem->show();
    });
    QObject::connect(accept, &QPushButton::clicked, &conversation, [=, &conversation] {
        if (conversation.addReply(question->text(), reply->text())) {
            accept->window()->close();
        }
    });
}

void askToImport(Conversation& conversation, QWidget* parent) {
    askWhatToRead(parent, Conversation::tr("Import messages"),
                  Conversation::tr("JSON (*.json);;All files (*)"),
                  [&conversation](const QString& path) { conversation.import(path); });
}

void askToExport(Conversation& conversation, ChatExport format, QWidget* parent) {
    const bool isMarkdown = format == ChatExport::Markdown;
    const QString words = QString::fromStdString(conversation.record().caption())
                              .replace(QRegularExpression("[^\\p{L}\\p{N}]+"), " ")
                              .left(48)
                              .trimmed();
    const auto write = [&conversation, isMarkdown](const QString& path) {
        conversation.attempt(Conversation::tr("The chat could not be exported"), [&] {
            writeWholeFile(path.toStdString(), [&](std::ostream& file) {
                file << (isMarkdown ? exportMarkdown(conversation.record())
                                    : exportMessages(conversation.record()));
            });
        });
    };
    askWhereToWrite(parent, Conversation::tr("Export the chat"),
                    isMarkdown ? "Markdown (*.md)" : "JSON (*.json)",
                    (words.isEmpty() ? "chat" : words) + (isMarkdown ? ".md" : ".json"), write);
}

} // namespace lamella
