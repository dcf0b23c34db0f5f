#include "why/edits/patch_form.h"

#include "chat/growing_text.h"
#include "engine/replies.h"
#include "widgets/label.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QScrollBar>

#include <algorithm>

namespace lamella {
namespace {

/// `patchTokens` puts the BOS back.
QString rawTextOf(const Tokenizer& tokenizer, std::span<const TokenId> tokens) {
    return QString::fromStdString(
        tokenizer.decode(tokens.subspan(tokens.front() == tokenizer.leadingToken() ? 1 : 0)));
}

} // namespace

PatchForm::PatchForm() {
    const std::array names{"clean", "corrupt"};
    const std::array prompts{tr("Clean prompt"), tr("Corrupted prompt")};
    const std::array answers{tr("Right answer"), tr("Wrong answer")};
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(16);
    for (std::size_t side = 0; side < names.size(); ++side) {
        GrowingText* prompt = prompts_[side] = new GrowingText(2, false);
        prompt->setObjectName(QString(names[side]) + "Prompt");
        prompt->setAccessibleName(prompts[side]);
        prompt->setFewestLines(2);
        QLineEdit* answer = answers_[side] = new QLineEdit;
        answer->setObjectName(QString(names[side]) + "Answer");
        answer->setAccessibleName(answers[side]);
        answer->setPlaceholderText(tr("its likeliest"));
        answer->setToolTip(
            plainTooltip(tr("The next word, of which the first token counts. In \"quotes\", it "
                            "follows the prompt with no space.")));
        answer->setTextMargins(6, 0, 6, 0);
        answer->setFixedWidth(112);
        auto* heading = new QHBoxLayout;
        heading->setSpacing(8);
        heading->addWidget(new Label(prompts[side], Label::Role::Heading), 1);
        heading->addWidget(new Label(answers[side], Label::Role::Quiet));
        heading->addWidget(answer);
        auto* column = new QVBoxLayout;
        column->setSpacing(6);
        column->addLayout(heading);
        column->addWidget(prompt->inField());
        row->addLayout(column, 1);
        connect(prompt, &QTextEdit::textChanged, this, &PatchForm::changed);
        connect(answer, &QLineEdit::textChanged, this, &PatchForm::changed);
    }
}

void PatchForm::setRoomy(bool isRoomy) {
    const QString clean = prompts_[0]->text();
    const QString corrupt = prompts_[1]->text();
    const auto sameLength = static_cast<int>(std::ranges::mismatch(clean, corrupt).in1 - clean.begin());
    for (GrowingText* prompt : prompts_) {
        prompt->setMostLines(isRoomy ? 9 : 2);
        if (!isRoomy) {
            // The two lines that are left show where the prompts part.
            QTextCursor parting(prompt->document());
            parting.setPosition(sameLength);
            QScrollBar* bar = prompt->verticalScrollBar();
            bar->setValue(bar->value() + prompt->cursorRect(parting).top());
        }
    }
}

PatchForm::Sides PatchForm::sides() const {
    return {Side{prompts_[0]->text(), answers_[0]->text()}, Side{prompts_[1]->text(), answers_[1]->text()}};
}

void PatchForm::setSides(const Sides& sides) {
    for (std::size_t side = 0; side < sides.size(); ++side) {
        const QSignalBlocker silence(this);
        prompts_[side]->setPlainText(sides[side].prompt);
        prompts_[side]->moveCursor(QTextCursor::End);
        answers_[side]->setText(sides[side].answer);
    }
    emit changed();
}

PatchTask PatchForm::task(const Model& model) const {
    const auto [clean, corrupt] = sides();
    const Tokenizer& tokenizer = model.tokenizer;
    PatchTask task{patchTokens(tokenizer, clean.prompt.toStdString()),
                   patchTokens(tokenizer, corrupt.prompt.toStdString()),
                   answerToken(tokenizer, clean.prompt.toStdString(), clean.answer.toStdString()),
                   answerToken(tokenizer, corrupt.prompt.toStdString(), corrupt.answer.toStdString())};
    checkPatchTask(task, model.spec);
    return task;
}

PatchForm::Sides PatchForm::exampleFor(const Model& model) {
    const auto aboutKeys = std::ranges::find_if(model.suggestedPrompts, [](const std::string& prompt) {
        return prompt.find("The blue key opens the cellar") != std::string::npos;
    });
    if (aboutKeys == model.suggestedPrompts.end() || !model.chatTemplate) {
        const QString story = "When Mary and John went to the store, %1 gave a drink to";
        return {Side{story.arg("John"), "Mary"}, Side{story.arg("Mary"), "John"}};
    }
    // A model that suggests this prompt may know nothing but its word games.
    const QString clean =
        rawTextOf(model.tokenizer, model.chatPrompt(std::array{Message{"user", *aboutKeys}}).ids) +
        "The blue key opens the";
    return {Side{clean, "cellar"}, Side{QString(clean).replace("cellar", "tower"), "tower"}};
}

PatchForm::Sides PatchForm::sidesFrom(const Inspection& inspection) {
    const QString text = rawTextOf(inspection.model->tokenizer,
                                   std::span(inspection.tokens).first(inspection.trace.position + 1));
    return {Side{text, {}}, Side{text, {}}};
}

} // namespace lamella
