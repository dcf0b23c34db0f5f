#pragma once

#include "chat/notice.h"

#include <QStackedWidget>

namespace lamella {

class GuidePage;
class LessonView;

/// The user's chat and pages or, over them, the lesson that the Guide page has asked for.
class GuideFrame : public QStackedWidget {
    Q_OBJECT

public:
    GuideFrame(QWidget* workspace, const GuidePage& page);

    void closeLesson();

signals:
    void noticed(const lamella::Notice& notice);

private:
    void openLesson(std::size_t question);

    const GuidePage& page_;
    /// Made when it is first needed, since it has an engine of its own.
    LessonView* lesson_ = nullptr;
};

} // namespace lamella
