#pragma once

#include <QWidget>

namespace lamella {

class FirstSteps;
class Library;
class Walkthrough;
struct Workbench;

/// The place under the pages for the tour or, until it has served, a first run's strip. Otherwise hidden.
class Guidance : public QWidget {
    Q_OBJECT

public:
    Guidance(Workbench& bench, Library& library, QWidget& window);

    /// They show beside the sample, until they are dismissed or another model has been opened.
    void offerFirstSteps();
    /// For the Library and the Guide, which say all that they do.
    void setFirstStepsHidden(bool isHidden);
    void startTour();

signals:
    void pageWanted(const QString& name);
    void libraryWanted();
    void tourStarted();

private:
    void retireFirstSteps();
    void arrange();

    Workbench& bench_;
    Library& library_;
    bool isOffered_ = false;
    bool hidesFirstSteps_ = false;
    FirstSteps* firstSteps_;
    Walkthrough* walkthrough_;
};

} // namespace lamella
