#pragma once

#include "window_rig.h"

namespace lamella::test {

/// A WindowRig with hands for the chat's own controls.
struct ChatRig : WindowRig {
    using WindowRig::WindowRig;

    TranscriptView& view() const { return window.chat().transcriptView(); }
    Conversation& chat() { return bench.conversation; }
    std::string lastText() const { return bench.conversation.shown()->messages.back().content; }

    /// Clicks a control of a card. A negative `turn` counts from the end.
    void use(TurnAction action, int turn = -1);
    /// Starts a reply, and returns once the model has written some of it.
    void startReply(const QString& text);
    /// Opens the list, and returns its rows' titles.
    QStringList listChats(const QString& search = {});
    /// In the file dialog that is open.
    void chooseFile(const QString& path);
    /// A card's title and text, or nothing while it is hidden.
    QString card(const char* name) const;
    /// Once all is written.
    QString savedPath();
    /// Puts a file in the folder of chats, and opens it from there.
    void openSaved(const QByteArray& bytes);
};

QByteArray bytesOfFile(const QString& path);
void writeBytesTo(const QString& path, const QByteArray& bytes);

} // namespace lamella::test
