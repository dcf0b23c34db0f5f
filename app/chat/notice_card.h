#pragma once

#include "chat/notice.h"

#include <QWidget>

#include <optional>

class QHBoxLayout;

namespace lamella {

class GrowingText;
class Label;

/// Shows one Notice at a time, until a choice is made or it is dismissed.
class NoticeCard : public QWidget {
    Q_OBJECT

public:
    /// A card for work under way has a progress bar, and cannot be dismissed.
    enum class Kind : std::uint8_t { Message, Work };

    explicit NoticeCard(Kind kind, QWidget* parent = nullptr);

    void present(const Notice& notice);
    void setProgress(const QString& title, const QString& text, double fraction);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void setTexts(const QString& title, const QString& text);

    Kind kind_;
    bool isProblem_ = false;
    double fraction_ = 0;
    Label* title_;
    GrowingText* text_;
    QHBoxLayout* choices_;
};

} // namespace lamella
