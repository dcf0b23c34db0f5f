#pragma once

#include "lab/compare_job.h"
#include "lab/pair_job.h"
#include "widgets/card.h"

class QComboBox;

namespace lamella {

class GrowingText;
class JobStrip;
class Label;
class SecondModel;
struct Workbench;

/// What to compare, and on which text.
class CompareControls : public Card {
    Q_OBJECT

public:
    explicit CompareControls(Workbench& bench);

    SecondModel& second() const { return *second_; }
    JobStrip& strip() const { return *strip_; }
    /// An empty `question` leaves it to the chat, or else to the model's first suggested prompt.
    void prepare(const QString& secondModel, const QString& question);
    void followModel();
    bool canRun() const;
    PairChoice choice() const;
    /// Throws an Error for text that the model cannot spell.
    ComparedText text() const;

signals:
    /// Other tokens would be compared, or another B.
    void changed(bool byUser);

private:
    enum class Source : std::uint8_t { Chat, Question, PlainText };

    void layOut();
    void followChat();
    void suggestCache();
    Source source() const;
    void setSource(Source source);
    void describeRun();

    Workbench& bench_;
    Label* first_;
    SecondModel* second_;
    QComboBox* cache_;
    QComboBox* source_;
    GrowingText* text_;
    JobStrip* strip_;
    /// Until the user chooses what both read, that follows whether there is a chat.
    bool sourceWasChosen_ = false;
    bool cacheWasChosen_ = false;
};

} // namespace lamella
