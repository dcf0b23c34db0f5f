#pragma once

#include "analysis/preference.h"

#include <QWidget>

class QAbstractButton;

namespace lamella {

class GrowingText;
class JobStrip;
class Label;
class SecondModel;
struct Workbench;

struct PreferenceTexts {
    QString prompt;
    QString chosen;
    QString rejected;
};

/// The reference, the prompt, the two answers and beta.
class PreferenceForm : public QWidget {
    Q_OBJECT

public:
    explicit PreferenceForm(Workbench& bench);

    SecondModel& reference() const { return *reference_; }
    JobStrip& strip() const { return *strip_; }
    double beta() const { return beta_; }
    /// An example that even the sample can be asked.
    static PreferenceTexts example();
    void setTexts(const PreferenceTexts& texts);
    void followModel();
    bool canRun() const;
    /// Throws an Error for text that the model cannot spell.
    PreferenceInput input() const;

signals:
    /// The user chose another reference or other answers, other than by typing.
    void changed(bool isComplete);
    void betaChanged();

private:
    void takeFromChat();
    void describeRun();

    Workbench& bench_;
    Label* policy_;
    SecondModel* reference_;
    GrowingText* prompt_;
    GrowingText* chosen_;
    GrowingText* rejected_;
    QAbstractButton* fromChat_;
    JobStrip* strip_;
    double beta_ = usualBeta;
};

} // namespace lamella
