#include "shell/help.h"

#include "shell/theme.h"
#include "widgets/label.h"

#include <QCoreApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>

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

} // namespace

void showKeys(QWidget* window) {
    showHelpDialog(window, QDialog::tr("Keys"), [](QFormLayout& form) {
        for (const auto& [keys, action] : {
                 std::pair("Left, Right", QDialog::tr("The token before or after")),
                 std::pair("Up, Down", QDialog::tr("The step before or after")),
                 std::pair("Page Up, Page Down", QDialog::tr("The layer before or after")),
                 std::pair("[ and ]", QDialog::tr("The head before or after")),
                 std::pair("Home, End", QDialog::tr("The embedding, or the draw")),
                 std::pair(", and .", QDialog::tr("Explain the number before or after")),
                 std::pair("Backspace", QDialog::tr("Back to the number that led here")),
                 std::pair("C, M", QDialog::tr("The step’s next card; the next view of attention")),
                 std::pair("T", QDialog::tr("Show or hide the operations’ times")),
                 std::pair("F", QDialog::tr("Follow the model as it writes")),
                 std::pair("Space", QDialog::tr("Play or pause the steps")),
                 std::pair("Ctrl+1 to 6", QDialog::tr("Block, Why, Memory, Lab, Library or Guide")),
                 std::pair("Ctrl+O", QDialog::tr("Open a model’s file; with Shift, a folder")),
                 std::pair("Ctrl+L", QDialog::tr("Go to the message box")),
                 std::pair("Enter", QDialog::tr("Send; with Shift, a new line")),
                 std::pair("Esc", QDialog::tr("Stop the reply, or leave the message box")),
                 std::pair("Ctrl+N", QDialog::tr("New chat")),
                 std::pair("Ctrl+H", QDialog::tr("The saved chats")),
                 std::pair("Ctrl+Z, Ctrl+Shift+Z", QDialog::tr("Undo or redo an edit to the model")),
                 std::pair("Ctrl+R", QDialog::tr("Write the last reply again")),
                 std::pair("Ctrl+E", QDialog::tr("Edit the last question")),
                 std::pair("Alt+Left, Alt+Right", QDialog::tr("The branch before or after")),
                 std::pair("Ctrl+B", QDialog::tr("Fold or unfold the chat")),
                 std::pair("Ctrl+Q", QDialog::tr("Quit")),
             }) {
            auto* label = new Label(keys, Label::Role::Quiet);
            label->setFont(figureFont());
            form.addRow(label, new Label(action));
        }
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
