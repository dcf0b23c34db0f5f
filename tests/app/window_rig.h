#pragma once

#include "chat/chat_pane.h"
#include "chat/message_box.h"
#include "chat/notice_card.h"
#include "chat/transcript_view.h"
#include "shell/main_window.h"
#include "shell/workbench.h"

#include <QSettings>
#include <QTemporaryDir>

namespace lamella::test {

inline const QString story =
    "The red key opens the garden. The blue key opens the cellar. The green key opens "
    "the library. What does the blue key open?";

/// The real window with settings of its own, and a user's hands. A step that cannot be done fails the test.
struct WindowRig {
    static constexpr const char* noModel = "";

    explicit WindowRig(const QString& model = "sample");

    /// Until nothing is being opened, written or replayed.
    void settle() const;
    void type(const QString& text);
    void send(const QString& text);
    void clickToken(std::uint32_t token);
    /// By caption, accessible name or object name.
    void click(const QString& button);
    /// Opens a button's menu, or the bar's by keys such as Alt+F, and follows the items whose captions start
    /// so.
    void choose(const QString& button, const QStringList& items);
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});

    const Transcript& transcript() const { return *bench.conversation.transcript(); }
    QString draft() const { return window.chat().messageBox().draft(); }
    /// The title and text of the notice on show.
    QString notice() const;

    QTemporaryDir folder;
    QSettings settings{folder.filePath("settings.ini"), QSettings::IniFormat};
    Workbench bench{settings};
    MainWindow window{bench};
};

/// All that a screen reader would find in the visible widgets under `root`.
QString shownText(const QWidget& root);

/// A copy of the sample model, whose files can be changed.
struct SampleCopy {
    SampleCopy();
    void write(const QString& file, const QByteArray& content) const;
    void remove(const QString& file) const;
    /// Its replies then run until they are stopped.
    void forgetEndToken() const;

    QTemporaryDir folder;
};

} // namespace lamella::test
