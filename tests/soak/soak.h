#pragma once

#include "app/window_rig.h"
#include "monkey.h"

#include <QMap>

namespace lamella::test {

/// What the program holds while it is at rest.
using Holdings = QMap<QString, qsizetype>;
/// In KiB. Each other key is the class of an object's parent and its own, and counts such objects.
inline constexpr const char* smallBlocks = "KiB in small blocks";
inline constexpr const char* allBlocks = "KiB in all blocks";

/// Keeps a model writing while a Monkey uses each page and tool of the real window in turn.
class Soak {
public:
    explicit Soak(std::uint32_t seed);

    /// Only the actions during a reply count. Others come between them, so that jobs end and get used too.
    void run(int actions);
    /// Brings the window to one known state, in which it has no reason to hold more than the last time.
    Holdings rest();

    /// How often each kind of event that matters has come about.
    const QMap<QString, int>& tally() const { return tally_; }
    qsizetype controlsUsed() const { return monkey_.controlsUsed(); }

private:
    struct Stop {
        QString page;
        QAbstractButton* tool = nullptr;
    };

    void findStops();
    void keepTally();
    void visit(const Stop& stop);
    void restoreSettings();
    void startReply();
    void act();
    void actWithPurpose();
    void pressRunButton();
    void waitForEngine();

    SampleCopy endless_;
    WindowRig rig_{WindowRig::noModel};
    Monkey monkey_;
    QList<Stop> stops_;
    QMap<QString, int> tally_;
    /// Declared last, so that no signal reaches the tally once it is gone.
    QObject listener_;
};

} // namespace lamella::test
