#pragma once

#include <QString>

#include <cstdint>

class QWidget;

// None of them waits: each acts when it is accepted.
namespace lamella {

class Conversation;

enum class ChatExport : std::uint8_t { Markdown, Messages };

void askForTitle(Conversation& conversation, const QString& name, const QString& title, QWidget* parent);
void askForReply(Conversation& conversation, QWidget* parent);
void askToImport(Conversation& conversation, QWidget* parent);
void askToExport(Conversation& conversation, ChatExport format, QWidget* parent);

} // namespace lamella
