#pragma once

#include "widgets/card.h"

namespace lamella {

class Library;

/// The strip under a first run's pages: what the sample is, the tour, and real models to download.
class FirstSteps : public Card {
    Q_OBJECT

public:
    explicit FirstSteps(Library& library, QWidget* parent = nullptr);

signals:
    void tourWanted();
    void libraryWanted();
    void dismissed();
};

} // namespace lamella
