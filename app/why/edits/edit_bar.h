#pragma once

#include <QWidget>

#include <functional>

namespace lamella {

class Conversation;
class Sketch;

/// Lists the chat's active edits above every page. It is hidden while there are none.
class EditBar : public QWidget {
    Q_OBJECT

public:
    explicit EditBar(Conversation& conversation);

    void undo();
    void redo();

signals:
    void comparisonWanted();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void drawChips(Sketch& sketch, QRectF area);
    void offerAll();
    /// With the bar goes its Undo, so a notice then offers that.
    void change(const std::function<void()>& action);

    Conversation& conversation_;
};

} // namespace lamella
