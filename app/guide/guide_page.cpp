#include "guide/guide_page.h"

#include "guide/question_parts.h"
#include "memory/captions.h"
#include "widgets/card.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QPushButton>

namespace lamella {
namespace {

QWidget* guideIntroduction() {
    auto* note = new QWidget;
    auto* column = new QVBoxLayout(note);
    column->setContentsMargins(14, 12, 14, 12);
    column->addStretch();
    column->addWidget(
        guideParagraph(GuideText::tr("Take none of it on trust"), textFont(14, QFont::DemiBold)));
    column->addWidget(guideParagraph(
        GuideText::tr(
            "Each button opens a live view, set up to show its answer. It runs offline, on a sample "
            "model of its own, so your model, chat and results stay as you left them."),
        textFont(12), Label::Role::Quiet));
    column->addStretch();
    return note;
}

} // namespace

GuidePage::GuidePage() {
    setObjectName("guidePage");
    auto* content = new QWidget;
    auto* grid = new QGridLayout(content);
    grid->setContentsMargins(12, 8, 12, 8);
    grid->setSpacing(gridUnit);
    int column = 0;
    for (const auto& [topic, questions] : {std::pair(tr("INSIDE A BLOCK"), blockQuestions()),
                                           std::pair(tr("SIZE, MEMORY AND SPEED"), memoryQuestions()),
                                           std::pair(tr("HOW MODELS BEHAVE"), labQuestions())}) {
        auto* heading = new Label(topic, Label::Role::Quiet);
        heading->setFont(textFont(11, QFont::DemiBold));
        heading->setIndent(14);
        grid->addWidget(heading, 0, column);
        int row = 1;
        for (const GuideQuestion& question : questions) {
            questions_.push_back(question);
            grid->setRowStretch(row, 1);
            grid->addWidget(cardOf(questions_.size() - 1), row++, column);
        }
        grid->setColumnStretch(column++, 1);
    }
    grid->addWidget(guideIntroduction(), grid->rowCount() - 1, 1);
    setWidget(content);
    makeBare(*this);
}

QWidget* GuidePage::cardOf(std::size_t index) {
    const GuideQuestion& question = questions_[index];
    auto* card = new Card;
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(14, 9, 12, 10);
    column->setSpacing(2);
    addQuestionAndAnswer(*column, question, 12);
    auto* button = new QPushButton(question.buttonCaption + "  ›");
    button->setObjectName("check-" + question.id);
    button->setFont(textFont(12, QFont::Medium));
    button->setFixedHeight(26);
    connect(button, &QAbstractButton::clicked, this, [this, index] { emit checkWanted(index); });
    column->addStretch();
    column->addSpacing(2);
    column->addWidget(button, 0, Qt::AlignLeft);
    return card;
}

} // namespace lamella
