#include "why/edits/edit_bar.h"

#include "chat/conversation.h"
#include "shell/icons.h"
#include "shell/text_button.h"
#include "why/edits/edit_look.h"
#include "widgets/canvas.h"
#include "widgets/label.h"

#include <QHBoxLayout>
#include <QMenu>

namespace lamella {
namespace {

QColor editBarColor() {
    return blend(theme().window, editColor(), 0.11);
}

} // namespace

EditBar::EditBar(Conversation& conversation) : conversation_(conversation) {
    setObjectName("editBar");
    setFixedHeight(34);
    ActiveEdits* edits = &conversation.edits();
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 0, 12, 1);
    row->setSpacing(gridUnit);
    const auto addButton = [&](const QString& caption, const QString& hint,
                               const std::function<void()>& act) {
        auto* button = new TextButton(caption, 12);
        button->setToolTip(plainTooltip(hint));
        connect(button, &QAbstractButton::clicked, this, act);
        row->addWidget(button);
        return button;
    };
    TextButton* count = addButton({}, tr("This chat runs on a changed model."), [this] { offerAll(); });
    count->setObjectName("allEdits");
    count->setOpensMenu(true);
    auto* chips = new Canvas("editChips", [this](Sketch& sketch, QRectF area) { drawChips(sketch, area); });
    chips->setAccessibleName(tr("Active edits"));
    row->addWidget(chips, 1);
    addButton(tr("Before and after"), tr("See what the edits change"), [this] { emit comparisonWanted(); });
    TextButton* undoButton =
        addButton(tr("Undo"), tr("Take back the last change to the edits (Ctrl+Z)"), [this] { undo(); });
    TextButton* redoButton = addButton(tr("Redo"), tr("Make it again (Ctrl+Shift+Z)"), [this] { redo(); });
    TextButton* clear = addButton(tr("Remove all"), tr("Go back to the model as it was"),
                                  [=, this] { change([=] { edits->replace({}); }); });

    connect(edits, &ActiveEdits::changed, this, [=, this] {
        const std::size_t size = edits->list().size();
        count->setText(size == 1 ? tr("1 edit") : tr("%1 edits").arg(size));
        count->updateGeometry();
        undoButton->setVisible(edits->canUndo());
        redoButton->setVisible(edits->canRedo());
        clear->setVisible(edits->canChange());
        chips->invalidate();
        setVisible(size > 0);
    });
    hide();
}

void EditBar::undo() {
    change([this] { conversation_.edits().undo(); });
}

void EditBar::redo() {
    change([this] { conversation_.edits().redo(); });
}

void EditBar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), editBarColor());
    painter.fillRect(0, 0, 3, height(), editColor());
    painter.fillRect(0, height() - 1, width(), 1, blend(editBarColor(), editColor(), 0.3));
}

void EditBar::drawChips(Sketch& sketch, QRectF area) {
    constexpr double crossWidth = 20;
    constexpr double moreWidth = 64;
    sketch.fill(area, editBarColor());
    area.adjust(0, 5, 0, -5);
    const ModelEdits& edits = conversation_.edits().list();
    const QFont font = textFont(12, QFont::Medium);
    for (std::size_t index = 0; index < edits.size(); ++index) {
        const QString text = editText(edits[index]);
        const double room = area.width() - (index + 1 < edits.size() ? moreWidth : 0);
        const double wanted = std::min(textWidth(text, font), 300.0) + 10 + crossWidth;
        if (index > 0 && wanted > room) {
            sketch.link(area, tr("and %1 more").arg(edits.size() - index), {}, [this] { offerAll(); });
            return;
        }
        QRectF chip = takeLeft(area, std::min(wanted, room), 6);
        sketch.fill(chip, theme().panel, 6);
        sketch.outline(chip, editColor(), 6);
        const QRectF cross = takeRight(chip, crossWidth);
        sketch.word(chip.adjusted(9, 0, 0, 0), text, theme().text, font);
        if (conversation_.edits().canChange()) {
            paintIcon(sketch.painter, "close", QRectF(cross.center() - QPointF(7, 6), QSizeF(12, 12)),
                      theme().quiet);
            sketch.spot({cross, tr("Remove this edit"), [this, edit = edits[index]] {
                             change([&] { conversation_.edits().remove(edit); });
                         }});
        }
    }
}

void EditBar::offerAll() {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const ModelEdit& edit : conversation_.edits().list()) {
        const QString text = menu->fontMetrics().elidedText(editText(edit), Qt::ElideRight, 480);
        menu->addAction(plainCaption(tr("Remove: %1").arg(text)), this,
                        [this, edit] { change([&] { conversation_.edits().remove(edit); }); })
            ->setEnabled(conversation_.edits().canChange());
    }
    menu->popup(mapToGlobal(QPoint(gridUnit, height())));
}

void EditBar::change(const std::function<void()>& action) {
    ActiveEdits* edits = &conversation_.edits();
    const ModelEdits before = edits->list();
    action();
    if (!before.empty() && edits->list().empty()) {
        emit conversation_.noticed(
            {.title = tr("The model is as it was"),
             .choices = {{tr("Bring the edits back"), [=] { edits->replace(before); }}}});
    }
}

} // namespace lamella
