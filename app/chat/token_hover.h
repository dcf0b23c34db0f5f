#pragma once

#include "chat/alternatives_card.h"

#include <QTimer>

namespace lamella {

class Conversation;
class TranscriptView;

/// The card that comes up under a token on which the pointer rests. It stays while the pointer is on it.
class TokenHover : public AlternativesCard {
    Q_OBJECT

public:
    /// It floats over `pane`, which holds the view.
    TokenHover(Conversation& conversation, TranscriptView& view, QWidget& pane);

protected:
    void leaveEvent(QEvent* event) override;

private:
    void follow(std::optional<std::uint32_t> token);
    void settle();
    void fill();
    void dismiss();

    Conversation& conversation_;
    TranscriptView& view_;
    std::optional<std::uint32_t> pointedAt_;
    std::optional<std::uint32_t> shown_;
    QTimer rest_;
};

} // namespace lamella
