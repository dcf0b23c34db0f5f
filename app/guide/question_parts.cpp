#include "guide/question_parts.h"

#include "shell/icons.h"

#include <QBoxLayout>
#include <QPainter>

namespace lamella {
namespace {

class QuestionIcon : public QWidget {
public:
    QuestionIcon(const GuideQuestion& question, int size)
        : name_("guide-" + question.id), ink_(question.ink) {
        setFixedSize(size, size);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(blend(theme().panel, theme().*ink_, 0.14));
        painter.drawRoundedRect(rect(), gridUnit, gridUnit);
        paintIcon(painter, name_, rect().adjusted(6, 6, -6, -6), theme().*ink_);
    }

private:
    QString name_;
    QColor Theme::*ink_;
};

} // namespace

Label* guideParagraph(const QString& text, const QFont& font, Label::Role role) {
    auto* label = new Label(text, role);
    label->setFont(font);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    return label;
}

void addQuestionAndAnswer(QBoxLayout& column, const GuideQuestion& question, int pixels) {
    auto* heading = new QHBoxLayout;
    heading->setSpacing(10);
    heading->addWidget(new QuestionIcon(question, 3 * pixels - 2));
    heading->addWidget(guideParagraph(question.question, textFont(pixels * 5 / 4 - 1, QFont::DemiBold)), 1);
    column.addLayout(heading);
    column.addSpacing(pixels - 8);
    column.addWidget(guideParagraph(question.verdict, textFont(pixels, QFont::DemiBold)));
    column.addWidget(guideParagraph(question.answer, textFont(pixels), Label::Role::Quiet));
}

} // namespace lamella
