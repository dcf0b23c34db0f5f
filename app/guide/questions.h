#pragma once

#include "shell/theme.h"

#include <QCoreApplication>

#include <functional>
#include <vector>

namespace lamella {

class GuideStage;

/// The translation context of the Guide.
struct GuideText {
    Q_DECLARE_TR_FUNCTIONS(GuideText)
};

/// One prepared view.
struct GuideCheck {
    QString title;
    /// The object name of the widget to look at; may be empty.
    QString subject;
    std::function<void(GuideStage&)> prepare;
    /// What the view shows now, in its own figures. Empty while it shows something else.
    std::function<QString(GuideStage&)> tell;
};

struct GuideQuestion {
    /// Names its button and its icon.
    QString id;
    QColor Theme::*ink = nullptr;
    QString question;
    /// The answer in a few words, and then the reason.
    QString verdict;
    QString answer;
    QString buttonCaption;
    std::vector<GuideCheck> checks;
};

std::vector<GuideQuestion> blockQuestions();
std::vector<GuideQuestion> memoryQuestions();
std::vector<GuideQuestion> labQuestions();

/// Llama 4 beside a dense model.
GuideCheck expertsCheck();

} // namespace lamella
