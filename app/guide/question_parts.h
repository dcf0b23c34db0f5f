#pragma once

#include "guide/questions.h"
#include "widgets/label.h"

class QBoxLayout;

namespace lamella {

/// A label that wraps to whatever width it is given.
Label* guideParagraph(const QString& text, const QFont& font, Label::Role role = Label::Role::Text);

/// The question beside its icon, and then its answer. `pixels` is the size of the answer's text.
void addQuestionAndAnswer(QBoxLayout& column, const GuideQuestion& question, int pixels);

} // namespace lamella
