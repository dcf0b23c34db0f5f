#pragma once

#include "guide/questions.h"

#include <QWidget>

class QAbstractButton;
class QScrollArea;
class QStackedWidget;

namespace lamella {

class CheckCard;
class Label;
class Outline;
class TextButton;

/// One question in the chat's place, beside the live view that checks it.
class LessonView : public QWidget {
    Q_OBJECT

public:
    /// Throws an Error if the stage cannot be set up.
    explicit LessonView(std::vector<GuideQuestion> questions);
    ~LessonView() override;

    GuideStage& stage() const { return *stage_; }
    /// At its first check.
    void showQuestion(std::size_t index);

signals:
    void finished();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QWidget* layOutColumn();
    void showCheck(std::size_t index);
    void tell();

    std::vector<GuideQuestion> questions_;
    std::size_t question_ = 0;
    std::size_t check_ = 0;
    GuideStage* stage_;
    Outline* outline_;
    QScrollArea* lesson_;
    QStackedWidget* panes_;
    TextButton* lessonTab_;
    TextButton* chatTab_;
    QAbstractButton* previous_;
    QAbstractButton* next_;
    Label* count_;
    std::vector<CheckCard*> cards_;
};

} // namespace lamella
