#include "chat/settings_editor.h"

#include "chat/conversation.h"
#include "chat/growing_text.h"
#include "shell/theme.h"
#include "widgets/label.h"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QPainter>
#include <QPushButton>

namespace lamella {

template <typename Number>
void SettingsEditor::add(Field field, Number Sampling::*setting) {
    field.get = [setting](const ChatSettings& settings) { return settings.sampling.*setting; };
    field.set = [setting](ChatSettings& settings, double value) {
        settings.sampling.*setting = static_cast<Number>(value);
    };
    add(field);
}

SettingsEditor::SettingsEditor(Conversation& conversation, QWidget* parent)
    : QFrame(parent, Qt::Popup), conversation_(conversation), form_(new QFormLayout(this)),
      system_(new GrowingText(4, false)),
      completion_(new QCheckBox(tr("Continue text, with no chat template"))) {
    form_->setContentsMargins(14, 12, 14, 12);
    form_->setHorizontalSpacing(3 * gridUnit);
    system_->setObjectName("system");
    system_->setAccessibleName(tr("System prompt"));
    system_->setPlaceholderText(tr("The model's own"));
    system_->setFewestLines(4);
    completion_->setObjectName("completion");
    completion_->setToolTip(plainTooltip(tr("For base models. It can be changed while the chat is empty.")));
    form_->addRow(new Label(tr("System prompt")));
    form_->addRow(system_->inField());
    form_->addRow(completion_);
    add({"temperature", tr("Temperature"), 0, 100, 0.1, tr("Greedy")}, &Sampling::temperature);
    add({"topK", tr("Top-k"), 0, 1'000'000, 1, tr("Off")}, &Sampling::topK);
    add({"topP", tr("Top-p"), 0.001, 1, 0.05, {}}, &Sampling::topP);
    add({"minP", tr("Min-p"), 0, 1, 0.01, tr("Off")}, &Sampling::minP);
    add({"penalty", tr("Repetition penalty"), 0.01, 100, 0.05, {}}, &Sampling::repetitionPenalty);
    add({"seed", tr("Seed"), -1, UINT32_MAX, 1, tr("Random"),
         [](const ChatSettings& settings) {
             return settings.seed ? static_cast<double>(*settings.seed) : -1.0;
         },
         [](ChatSettings& settings, double value) {
             settings.seed = value < 0 ? std::nullopt : std::optional(static_cast<std::uint32_t>(value));
         }});
    auto* reset = new QPushButton(tr("Use the model's own sampling"));
    form_->addRow(reset);

    connect(reset, &QPushButton::clicked, this, [this] {
        change([this](ChatSettings& settings) {
            settings.sampling = conversation_.transcript()->model->sampling;
        });
        showSettings();
    });
    connect(system_, &QTextEdit::textChanged, this, [this] {
        change([this](ChatSettings& settings) { settings.system = system_->text().toStdString(); });
    });
    connect(completion_, &QCheckBox::clicked, this, [this](bool checked) {
        conversation_.setCompletion(checked);
        showSettings();
    });
    connect(&conversation, &Conversation::switched, this, &QWidget::hide);
}

void SettingsEditor::add(const Field& field) {
    auto* box = new QDoubleSpinBox;
    box->setObjectName(field.name);
    box->setAccessibleName(field.caption);
    box->setDecimals(field.step < 1 ? 3 : 0);
    box->setRange(field.lowest, field.highest);
    box->setSingleStep(field.step);
    box->setSpecialValueText(field.lowestText);
    box->setCorrectionMode(QAbstractSpinBox::CorrectToNearestValue);
    box->setFont(figureFont());
    form_->addRow(new Label(field.caption), box);
    fields_.emplace_back(box, field);
    connect(box, &QDoubleSpinBox::valueChanged, this, [this, set = field.set](double value) {
        change([&](ChatSettings& settings) { set(settings, value); });
    });
}

void SettingsEditor::change(const std::function<void(ChatSettings&)>& edit) {
    ChatSettings settings = conversation_.record().settings;
    edit(settings);
    conversation_.setSettings(settings);
}

void SettingsEditor::showSettings() {
    const ChatRecord& record = conversation_.record();
    for (const auto& [box, field] : fields_) {
        const QSignalBlocker silence(box);
        box->setValue(field.get(record.settings));
    }
    const QSignalBlocker silence(system_);
    system_->setPlainText(QString::fromStdString(record.settings.system));
    system_->setEnabled(!record.isCompletion);
    completion_->setChecked(record.isCompletion);
    completion_->setEnabled(record.messages.empty() && conversation_.transcript()->model->chatTemplate);
}

void SettingsEditor::showAbove(const QWidget& anchor) {
    showSettings();
    resize(anchor.width(), sizeHint().height());
    move(anchor.mapToGlobal(QPoint(0, -height() - gridUnit)));
    show();
    fields_.front().first->setFocus();
    fields_.front().first->selectAll();
}

void SettingsEditor::focusSystemPrompt() {
    system_->setFocus();
    system_->moveCursor(QTextCursor::End);
}

void SettingsEditor::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(theme().line);
    painter.setBrush(theme().panel);
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
}

} // namespace lamella
