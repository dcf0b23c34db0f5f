#pragma once

#include "conversation/record.h"

#include <QFrame>

#include <functional>

class QCheckBox;
class QDoubleSpinBox;
class QFormLayout;

namespace lamella {

class Conversation;
class GrowingText;

/// A popup with the chat's system prompt, mode and sampling, which apply from its next reply.
class SettingsEditor : public QFrame {
    Q_OBJECT

public:
    SettingsEditor(Conversation& conversation, QWidget* parent);

    void showAbove(const QWidget& anchor);
    void focusSystemPrompt();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Field {
        const char* name;
        QString caption;
        double lowest;
        double highest;
        double step;
        /// What the lowest value means, if it is special.
        QString lowestText;
        std::function<double(const ChatSettings&)> get;
        std::function<void(ChatSettings&, double)> set;
    };
    template <typename Number>
    void add(Field field, Number Sampling::*setting);
    void add(const Field& field);
    void change(const std::function<void(ChatSettings&)>& edit);
    void showSettings();

    Conversation& conversation_;
    QFormLayout* form_;
    GrowingText* system_;
    QCheckBox* completion_;
    std::vector<std::pair<QDoubleSpinBox*, Field>> fields_;
};

} // namespace lamella
