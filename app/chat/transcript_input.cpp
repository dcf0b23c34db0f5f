#include "chat/transcript_view.h"

#include "shell/selection.h"
#include "widgets/label.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QMouseEvent>
#include <QScrollBar>
#include <QToolTip>

#include <algorithm>
#include <utility>

// TranscriptView's pointer and keys.
namespace lamella {

void TranscriptView::mousePressEvent(QMouseEvent* event) {
    emit tokenHovered(std::nullopt);
    if (event->button() != Qt::LeftButton) {
        return;
    }
    const TextPlace place = textPlaceAt(layout_, event->position() + scrolled());
    if (event->modifiers().testFlag(Qt::ShiftModifier)) {
        select({selected_.anchor, place});
    } else {
        pressedAt_ = event->position();
        select({place, place});
    }
}

void TranscriptView::mouseMoveEvent(QMouseEvent* event) {
    if (!event->buttons().testFlag(Qt::LeftButton)) {
        hoverAt(event->position());
    } else if (!pressedAt_ ||
               (event->position() - *pressedAt_).manhattanLength() >= QApplication::startDragDistance()) {
        pressedAt_.reset();
        hoverAt(std::nullopt);
        dragScroll_.start();
        dragTo(event->position());
    }
}

void TranscriptView::mouseReleaseEvent(QMouseEvent* event) {
    dragScroll_.stop();
    if (event->button() != Qt::LeftButton) {
        return;
    }
    if (const auto point = std::exchange(pressedAt_, std::nullopt); !point) {
        if (!selected_.isEmpty() && QApplication::clipboard()->supportsSelection()) {
            QApplication::clipboard()->setText(selectedText(), QClipboard::Selection);
        }
    } else if (const auto control = controlAt(*point)) {
        act(*control);
    } else if (const auto token = tokenAt(*point)) {
        emit tokenClicked(*token);
    }
}

void TranscriptView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (controlAt(event->position())) {
        mousePressEvent(event);
    } else if (event->button() == Qt::LeftButton) {
        select(TextSelection::wordAt(layout_, event->position() + scrolled()));
    }
}

void TranscriptView::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::SelectAll)) {
        select(TextSelection::all(layout_));
    } else if (event->matches(QKeySequence::Copy) && !selected_.isEmpty()) {
        QApplication::clipboard()->setText(selectedText());
    } else if (event->keyCombination() == (Qt::SHIFT | Qt::Key_F10) || event->key() == Qt::Key_Return) {
        offerMenuOfSelected();
    } else if (event->modifiers().testFlag(Qt::AltModifier) &&
               (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)) {
        const std::size_t turn = event->key() == Qt::Key_Up ? selectedTurn() - 1 : selectedTurn() + 1;
        if (turn < layout_.turns().size() && layout_.transcript().model) {
            selection_.setToken(static_cast<std::uint32_t>(layout_.turns()[turn].turn.contentBegin));
        }
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

void TranscriptView::contextMenuEvent(QContextMenuEvent* event) {
    offerMenu(event->pos().y() + scrolled().y(), event->globalPos());
}

bool TranscriptView::event(QEvent* event) {
    // The Menu key points at nothing.
    if (event->type() == QEvent::ContextMenu &&
        static_cast<QContextMenuEvent*>(event)->reason() == QContextMenuEvent::Keyboard) {
        offerMenuOfSelected();
        return true;
    }
    return QAbstractScrollArea::event(event);
}

std::size_t TranscriptView::selectedTurn() const {
    std::size_t turn = 0;
    while (turn + 1 < layout_.turns().size() &&
           layout_.turns()[turn].turn.end <= selection_.token().value_or(UINT32_MAX)) {
        ++turn;
    }
    return turn;
}

void TranscriptView::offerMenuOfSelected() {
    if (!layout_.turns().empty()) {
        const QPointF middle = layout_.turns()[selectedTurn()].card.center();
        const QPoint shown = (middle - scrolled()).toPoint();
        offerMenu(middle.y(), mapToGlobal(QPoint(shown.x(), std::clamp(shown.y(), 0, height()))));
    }
}

void TranscriptView::offerMenu(double y, QPoint place) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("Copy"), this, [this] { copy(selectedText()); })->setEnabled(!selected_.isEmpty());
    menu->addAction(tr("Select all"), this, [this] { select(TextSelection::all(layout_)); });
    menu->addSeparator();
    for (const TurnLayout& turn : layout_.turnsBetween(y, y)) {
        for (const TurnControl& control : controlsOf(layout_, turn, !isWriting_)) {
            menu->addAction(control.caption(), this, [this, control] { act(control); })
                ->setEnabled(control.isEnabled);
        }
    }
    menu->popup(place);
}

bool TranscriptView::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const auto control = controlAt(help->pos());
        QToolTip::showText(help->globalPos(), control ? plainTooltip(control->caption()) : QString(), this);
        return true;
    }
    if (event->type() == QEvent::Leave) {
        hoverAt(std::nullopt);
    }
    return QAbstractScrollArea::viewportEvent(event);
}

std::optional<TurnControl> TranscriptView::controlAt(QPointF point) const {
    point += scrolled();
    for (const TurnLayout& turn : layout_.turnsBetween(point.y(), point.y())) {
        for (const TurnControl& control : controlsOf(layout_, turn, !isWriting_)) {
            if (control.isEnabled && control.rect.contains(point)) {
                return control;
            }
        }
    }
    return std::nullopt;
}

void TranscriptView::act(const TurnControl& control) {
    // The chat may have changed while a menu was open.
    if (control.turn >= layout_.turns().size()) {
        return;
    }
    const TurnLayout& turn = layout_.turns()[control.turn];
    const Transcript& transcript = layout_.transcript();
    if (control.action == TurnAction::Copy) {
        copy(QString::fromStdString(turn.turn.message ? transcript.messages[*turn.turn.message].content
                                                      : turnText(transcript, turn.turn).text));
    } else if (control.action == TurnAction::CopyCode) {
        copy(QString::fromStdString(turn.paragraphs[control.paragraph].block.text()));
    } else if (control.action == TurnAction::Fold) {
        const int top = verticalScrollBar()->value();
        layout_.toggleThinking(control.turn);
        fitScrollBar();
        verticalScrollBar()->setValue(top);
        select({});
    } else {
        emit acted(control.action, std::optional(turn.turn.message));
    }
}

void TranscriptView::copy(const QString& text) {
    QApplication::clipboard()->setText(text);
    QToolTip::showText(QCursor::pos(), tr("Copied"), this);
}

void TranscriptView::hoverAt(std::optional<QPointF> point) {
    const auto control = point ? controlAt(*point) : std::nullopt;
    const auto token = point && !control ? tokenAt(*point) : std::nullopt;
    if (token == hovered_ && control == hoveredControl_) {
        return;
    }
    hoveredControl_ = control;
    hovered_ = token;
    viewport()->setCursor(token || control ? Qt::PointingHandCursor : Qt::ArrowCursor);
    viewport()->update();
    emit tokenHovered(token);
}

void TranscriptView::dragTo(QPointF point) {
    draggedTo_ = point;
    const double beyond = point.y() - std::clamp<double>(point.y(), 0, viewport()->height());
    verticalScrollBar()->setValue(verticalScrollBar()->value() + qRound(beyond));
    if (const TextPlace place = textPlaceAt(layout_, point + scrolled()); place != selected_.cursor) {
        select({selected_.anchor, place});
    }
}

} // namespace lamella
