#include "chat/welcome.h"

#include "base/wording.h"
#include "shell/theme.h"
#include "widgets/figures.h"
#include "widgets/label.h"
#include "wording/core_text.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace lamella {
namespace {

Label* wrappedLabel(const QString& text, Label::Role role) {
    auto* label = new Label(text, role);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    return label;
}

/// A button whose text wraps.
class PromptButton : public QPushButton {
public:
    explicit PromptButton(const QString& prompt) {
        setObjectName("prompt");
        setAccessibleName(prompt);
        setCursor(Qt::PointingHandCursor);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(12, 9, 12, 9);
        layout->addWidget(wrappedLabel(prompt, Label::Role::Text));
    }
};

// The sample models' lamella.json files say this, where lupdate does not look.
[[maybe_unused]] constexpr std::array sampleDescriptions{
    Core::trLater("A real but tiny Llama, trained only on word games with about 200 words and numbers. It "
                  "can repeat a list, sort it, or look up a key, and knows nothing else."),
    Core::trLater("The sample model after its first 400 steps of training. It knows what an answer looks "
                  "like, but gets only about half of them right, and loses its way in a long chat.")};

QString introductionOf(const Model& model) {
    QString text = coreText(model.description);
    if (!model.chatTemplate) {
        text +=
            Welcome::tr("\n\nThis model has no chat template, so it continues the text that you give it.");
    }
    return text.trimmed();
}

} // namespace

QStringList promptsFor(const Model& model) {
    QStringList prompts;
    for (const std::string& prompt : model.suggestedPrompts) {
        prompts.append(QString::fromStdString(prompt));
    }
    if (prompts.isEmpty()) {
        const QString story =
            "The red key opens the garden. The blue key opens the cellar. The green key opens "
            "the library. What does the blue key open?";
        prompts =
            model.chatTemplate
                ? QStringList{story, "What is the capital of Australia?", "Write one sentence about the sea."}
                : QStringList{story + " The blue key opens the", "The capital of Australia is",
                              "Monday, Tuesday, Wednesday,"};
    }
    return prompts;
}

Welcome::Welcome(QWidget* parent) : QScrollArea(parent) {
    setFrameShape(NoFrame);
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    viewport()->setAutoFillBackground(false);
}

void Welcome::setModel(const Model& model) {
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(0, gridUnit, 4, 0);
    layout->setSpacing(gridUnit);

    Label* name = wrappedLabel(QString::fromStdString(model.name), Label::Role::Heading);
    name->setFont(textFont(18, QFont::DemiBold));
    layout->addWidget(name);
    const ModelSpec& spec = model.spec;
    layout->addWidget(wrappedLabel(tr("%1 parameters\n%2 layers · %3 heads · %4 KV heads")
                                       .arg(countText(parameterCount(spec)), countText(spec.layers),
                                            countText(spec.heads), countText(spec.kvHeads)),
                                   Label::Role::Quiet));
    if (const QString introduction = introductionOf(model); !introduction.isEmpty()) {
        layout->addWidget(wrappedLabel(introduction, Label::Role::Text));
    }
    layout->addSpacing(gridUnit);
    layout->addWidget(wrappedLabel(tr("Try a prompt, then click any word of the reply"), Label::Role::Quiet));
    for (const QString& prompt : promptsFor(model)) {
        auto* button = new PromptButton(prompt);
        layout->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, prompt] { emit promptChosen(prompt); });
    }
    layout->addStretch();
    setWidget(page);
    page->setAutoFillBackground(false);
}

} // namespace lamella
