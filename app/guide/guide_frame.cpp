#include "guide/guide_frame.h"

#include "base/error.h"
#include "guide/guide_page.h"
#include "guide/lesson_view.h"

namespace lamella {

GuideFrame::GuideFrame(QWidget* workspace, const GuidePage& page) : page_(page) {
    addWidget(workspace);
    connect(&page, &GuidePage::checkWanted, this, &GuideFrame::openLesson);
}

void GuideFrame::closeLesson() {
    setCurrentIndex(0);
}

void GuideFrame::openLesson(std::size_t question) {
    try {
        if (lesson_ == nullptr) {
            addWidget(lesson_ = new LessonView(page_.questions()));
            connect(lesson_, &LessonView::finished, this, &GuideFrame::closeLesson);
        }
        setCurrentWidget(lesson_);
        lesson_->showQuestion(question);
    } catch (const Error& error) {
        emit noticed({.title = tr("The view could not be opened"), .text = error.what(), .isProblem = true});
    }
}

} // namespace lamella
