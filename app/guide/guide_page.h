#pragma once

#include "guide/questions.h"

#include <QScrollArea>

namespace lamella {

/// Every question with its short answer, and a button to check it.
class GuidePage : public QScrollArea {
    Q_OBJECT

public:
    GuidePage();

    /// In the order in which they are read.
    const std::vector<GuideQuestion>& questions() const { return questions_; }

signals:
    void checkWanted(std::size_t question);

private:
    QWidget* cardOf(std::size_t index);

    std::vector<GuideQuestion> questions_;
};

} // namespace lamella
