#include "shell/help.h"

#include "shell/theme.h"
#include "widgets/label.h"

#include <QAction>
#include <QCoreApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QRegularExpression>
#include <QShortcut>

#include <algorithm>
#include <utility>

namespace lamella {
namespace {

void showHelpDialog(QWidget* window, const QString& title, const std::function<void(QFormLayout&)>& fill) {
    auto* dialog = new QDialog(window);
    dialog->setWindowTitle(title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* form = new QFormLayout(dialog);
    form->setContentsMargins(24, 20, 24, 20);
    form->setHorizontalSpacing(3 * gridUnit);
    form->setVerticalSpacing(10);
    form->setSizeConstraint(QLayout::SetFixedSize);
    auto* heading = new Label(title);
    heading->setFont(textFont(18, QFont::DemiBold));
    form->addRow(heading);
    fill(*form);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    form->addRow(buttons);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    dialog->open();
}

/// Keys, and what they do.
using KeyRows = QList<std::pair<QString, QString>>;

KeyRows commandKeys(const QList<QAction*>& commands) {
    // A Chinese caption ends in its mnemonic, as (&N).
    const QRegularExpression marks(R"(\s*\(&.\)|[&…])");
    KeyRows rows;
    for (const QAction* command : commands) {
        if (!command->shortcut().isEmpty()) {
            rows.emplace_back(command->shortcut().toString(QKeySequence::NativeText),
                              command->text().remove(marks));
        }
    }
    return rows;
}

KeyRows plainKeys(const QWidget& window) {
    QStringList purposes;
    QHash<QString, QStringList> keys;
    QList<QShortcut*> shortcuts = window.findChildren<QShortcut*>();
    // The selection's keys, and then the Block page's.
    std::stable_partition(shortcuts.begin(), shortcuts.end(), [](const QShortcut* shortcut) {
        return shortcut->parent()->inherits("QSplitter");
    });
    for (const QShortcut* shortcut : std::as_const(shortcuts)) {
        purposes << shortcut->whatsThis();
        keys[shortcut->whatsThis()] << shortcut->key().toString(QKeySequence::NativeText);
    }
    // The Guide has a Block page of its own.
    purposes.removeDuplicates();
    purposes.removeAll(QString());
    KeyRows rows;
    for (const QString& purpose : std::as_const(purposes)) {
        keys[purpose].removeDuplicates();
        rows.emplace_back(keys[purpose].join("  "), purpose);
    }
    return rows;
}

KeyRows controlKeys() {
    return {{"Tab", QDialog::tr("The next control or plot")},
            {"← → ↑ ↓", QDialog::tr("The next cell; with Ctrl, the next part")},
            {"Enter", QDialog::tr("Click; with Shift, double-click")},
            {"+  -", QDialog::tr("Zoom; Shift and an arrow pan")},
            {"PgUp  PgDown", QDialog::tr("Scroll a list")}};
}

KeyRows chatKeys() {
    return {{"Enter", QDialog::tr("Send; with Shift, a new line")},
            {"Alt+Up  Alt+Down", QDialog::tr("The message before or after")},
            {"Shift+F10", QDialog::tr("That message’s menu")}};
}

QLayout* keyColumn(const QList<std::pair<QString, KeyRows>>& sections) {
    auto* form = new QFormLayout;
    form->setHorizontalSpacing(2 * gridUnit);
    form->setVerticalSpacing(4);
    for (const auto& [title, rows] : sections) {
        auto* heading = new Label(title, Label::Role::Heading);
        heading->setContentsMargins(0, form->rowCount() == 0 ? 0 : 12, 0, 2);
        form->addRow(heading);
        for (const auto& [keys, purpose] : rows) {
            auto* label = new Label(keys, Label::Role::Quiet);
            label->setFont(figureFont());
            form->addRow(label, new Label(purpose));
        }
    }
    return form;
}

} // namespace

void showKeys(QWidget* window, const QAction& firstOfView) {
    showHelpDialog(window, QDialog::tr("Keys"), [&](QFormLayout& form) {
        auto* columns = new QHBoxLayout;
        columns->setSpacing(4 * gridUnit);
        const QList<QAction*> commands = window->actions();
        const qsizetype split = commands.indexOf(&firstOfView);
        columns->addLayout(keyColumn({{QDialog::tr("Anywhere"), commandKeys(commands.first(split))},
                                      {QDialog::tr("In the chat"), chatKeys()}}));
        columns->addLayout(
            keyColumn({{QDialog::tr("Pages and panes"), commandKeys(commands.sliced(split))}}));
        columns->addLayout(keyColumn({{QDialog::tr("After Esc, or a click on a token"), plainKeys(*window)},
                                      {QDialog::tr("In a plot"), controlKeys()}}));
        form.addRow(columns);
    });
}

void showAbout(QWidget* window) {
    showHelpDialog(window, "Lamella " + QCoreApplication::applicationVersion(), [](QFormLayout& form) {
        form.addRow(new Label(QDialog::tr("Chat with a language model, and look inside any token.")));
        form.addRow(new Label(QDialog::tr("Lamella is free software, under the GNU General Public License,\n"
                                          "version 3 or any later version. It comes with no warranty.\n"
                                          "The licence is at https://www.gnu.org/licenses/gpl-3.0.html.\n\n"
                                          "It uses Qt %1 (LGPL) and QCustomPlot (GPL).")
                                  .arg(qVersion()),
                              Label::Role::Quiet));
    });
}

} // namespace lamella
