#pragma once

#include "../core/hub_fixture.h"
#include "window_rig.h"

#include "library/card_view.h"
#include "library/entry_list.h"

namespace lamella::test {

/// An empty home, and a Hub on loopback on which every repository holds the sample model.
struct SampleHub : HubFixture {
    SampleHub();

    /// From now on, the weights stop halfway.
    void stall();
    /// A copy of the sample in LM Studio's folder.
    std::filesystem::path addToLmStudio(const std::string& title) const;
};

/// The window on its Library page.
struct LibraryRig : WindowRig {
    LibraryRig();

    /// Also until the search is over and the card is read.
    void settleLibrary() const;
    void search(const QString& text);
    QStringList titles() const;
    /// What the row with that title shows.
    QString row(const QString& title) const;
    void clickButtonOf(const QString& title);

    EntryList& list = *window.findChild<EntryList*>();
    CardView& card = *window.findChild<CardView*>();
};

} // namespace lamella::test
