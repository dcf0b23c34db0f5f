#include "chat/turn_controls.h"

#include <QCoreApplication>
#include <QStringList>

#include <array>

namespace lamella {
namespace {

struct ControlLook {
    const char* icon;
    const char* caption;
};

/// In the order of TurnAction.
constexpr std::array<ControlLook, 8> controlLooks{{
    {"copy", QT_TRANSLATE_NOOP("Chat", "Copy this message")},
    {"edit", QT_TRANSLATE_NOOP("Chat", "Edit on a new branch")},
    {"regenerate", QT_TRANSLATE_NOOP("Chat", "Write another reply")},
    {"resume", QT_TRANSLATE_NOOP("Chat", "Go on writing")},
    {"next-branch", QT_TRANSLATE_NOOP("Chat", "Next branch")},
    {"previous-branch", QT_TRANSLATE_NOOP("Chat", "Previous branch")},
    {"", QT_TRANSLATE_NOOP("Chat", "Show or hide the thinking")},
    {"copy", QT_TRANSLATE_NOOP("Chat", "Copy the code")},
}};

/// In the order of Ending.
constexpr std::array endingRemarks{
    QT_TRANSLATE_NOOP("Chat", "cut off"),      "",
    QT_TRANSLATE_NOOP("Chat", "stopped"),      QT_TRANSLATE_NOOP("Chat", "paused"),
    QT_TRANSLATE_NOOP("Chat", "context full"), QT_TRANSLATE_NOOP("Chat", "failed")};

} // namespace

QString TurnControl::caption() const {
    return QCoreApplication::translate("Chat", controlLooks.at(static_cast<std::size_t>(action)).caption);
}

QString TurnControl::icon() const {
    return controlLooks.at(static_cast<std::size_t>(action)).icon;
}

std::vector<TurnControl> controlsOf(const TranscriptLayout& layout, const TurnLayout& turn, bool canWrite) {
    const Transcript& transcript = layout.transcript();
    const auto index = static_cast<std::size_t>(&turn - layout.turns().data());
    std::vector<TurnControl> controls;
    double right = turn.card.right() - 7;
    const auto add = [&](TurnAction action, double width, bool isEnabled) {
        right -= width;
        controls.push_back({action, {right, turn.card.top() + 4, width, 24}, index, 0, isEnabled});
    };
    add(TurnAction::Copy, 22, true);
    if (transcript.model) {
        add(TurnAction::Edit, 22, canWrite);
        if (isReply(turn.turn)) {
            add(TurnAction::Regenerate, 22, canWrite);
        }
        if (canWrite && index + 1 == layout.turns().size() && transcript.canGoOn()) {
            add(TurnAction::Resume, 22, true);
        }
    }
    if (const MessageNote note = turn.turn.message ? transcript.notes[*turn.turn.message] : MessageNote();
        note.branches > 1) {
        add(TurnAction::NextBranch, 16, note.branch + 1 < note.branches);
        right -= note.branches < 10 ? 22 : 34;
        add(TurnAction::PreviousBranch, 16, note.branch > 0);
    }
    for (std::size_t place = 0; place < turn.paragraphs.size(); ++place) {
        const Paragraph& paragraph = turn.paragraphs[place];
        if (paragraph.role == Paragraph::Role::Fold) {
            controls.push_back({TurnAction::Fold, paragraph.box, index, place});
        } else if (paragraph.is(TextBlock::Kind::Code)) {
            controls.push_back({TurnAction::CopyCode,
                                {paragraph.box.right() - 25, paragraph.box.top(), 22, codeHeading},
                                index,
                                place});
        }
    }
    return controls;
}

QString remarkOn(const MessageNote& note, bool isBeingWritten) {
    if (!note.writing) {
        return {};
    }
    QStringList parts;
    if (!note.writing->edits.empty()) {
        parts << QCoreApplication::translate("Chat", "with edits");
    }
    if (!isBeingWritten && note.writing->ending != Ending::Finished) {
        parts << QCoreApplication::translate(
            "Chat", endingRemarks.at(static_cast<std::size_t>(note.writing->ending)));
    }
    if (const float speed = note.writing->tokensPerSecond; speed > 0) {
        parts << QCoreApplication::translate("Chat", "%1 tok/s").arg(speed, 0, 'f', speed < 10 ? 1 : 0);
    }
    return parts.join(" · ");
}

} // namespace lamella
