#pragma once

#include "first_run/walk_stops.h"
#include "widgets/card.h"

class QPushButton;

namespace lamella {

class Label;
class Outline;
struct Workbench;

/// The tour: a strip that moves the selection from stop to stop, and tells of each on the live values. The
/// rest of the window goes on working.
class Walkthrough : public Card {
    Q_OBJECT

public:
    Walkthrough(Workbench& bench, QWidget& window);

    void start();
    void finish();
    bool isUnderWay() const { return stop_.has_value(); }

signals:
    void pageWanted(const QString& name);
    void underWayChanged();

private:
    void go(std::size_t stop);
    void tell();

    Workbench& bench_;
    std::vector<WalkStop> stops_ = walkStops();
    std::optional<std::size_t> stop_;
    std::uint32_t cachedTokens_ = 0;
    Outline* outline_;
    Label* title_;
    Label* count_;
    Label* text_;
    QPushButton* back_;
    QPushButton* next_;
};

} // namespace lamella
