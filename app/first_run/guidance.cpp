#include "first_run/guidance.h"

#include "first_run/first_steps.h"
#include "first_run/walkthrough.h"
#include "library/library.h"
#include "shell/workbench.h"

#include <QSettings>
#include <QVBoxLayout>

namespace lamella {
namespace {

constexpr const char* firstStepsDoneKey = "window/firstStepsDone";

} // namespace

Guidance::Guidance(Workbench& bench, Library& library, QWidget& window)
    : QWidget(&window), bench_(bench), library_(library), firstSteps_(new FirstSteps(library)),
      walkthrough_(new Walkthrough(bench, window)) {
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 0, 12, 10);
    layout->addWidget(firstSteps_);
    layout->addWidget(walkthrough_);

    connect(firstSteps_, &FirstSteps::tourWanted, this, &Guidance::startTour);
    connect(firstSteps_, &FirstSteps::libraryWanted, this, &Guidance::libraryWanted);
    connect(firstSteps_, &FirstSteps::dismissed, this, &Guidance::retireFirstSteps);
    connect(walkthrough_, &Walkthrough::pageWanted, this, &Guidance::pageWanted);
    connect(walkthrough_, &Walkthrough::underWayChanged, this, &Guidance::arrange);
    connect(&bench.opener, &ModelOpener::changed, this, [this] {
        if (isOffered_ && bench_.opener.current() && !bench_.opener.isOnSample()) {
            retireFirstSteps();
        }
        arrange();
    });
    arrange();
}

void Guidance::offerFirstSteps() {
    isOffered_ = !bench_.settings.value(firstStepsDoneKey).toBool();
    if (isOffered_) {
        library_.refresh();
    }
    arrange();
}

void Guidance::setFirstStepsHidden(bool isHidden) {
    hidesFirstSteps_ = isHidden;
    arrange();
}

void Guidance::startTour() {
    emit tourStarted();
    walkthrough_->start();
}

void Guidance::retireFirstSteps() {
    isOffered_ = false;
    bench_.settings.setValue(firstStepsDoneKey, true);
    arrange();
}

void Guidance::arrange() {
    const bool isTouring = walkthrough_->isUnderWay();
    const bool showsFirstSteps = isOffered_ && bench_.opener.isOnSample() && !hidesFirstSteps_ && !isTouring;
    firstSteps_->setVisible(showsFirstSteps);
    setVisible(showsFirstSteps || isTouring);
}

} // namespace lamella
